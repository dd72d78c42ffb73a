// What mailbot/web/sidebar sends, and what the screens share.

type Access = { address: string; token: string };
type Pairing = Access & { account: string };
type Banner = { title: string; text: string; is_fault: boolean };
type Reply = { label: string; command: string };
type Link = { label: string; url: string | null; host: string | null };
type Result = {
  done: boolean;
  message: string;
  undo: string | null;
  draft?: string | null;
  details?: string[];
  orders?: { order_key: string }[];
};
type Shop = { name: string; handle: string };
type Place = { name: string; address: string; forget: string };
type Field = HTMLInputElement | HTMLTextAreaElement;
type Child = Node | string | null | undefined | false;

type Summary = {
  version: string;
  account: string | null;
  urgent: number;
  scan: string;
  can_scan: boolean;
  banner: Banner | null;
  when_empty: string;
};

type Row = {
  id: string;
  key: string;
  title: string;
  shop: string;
  price: string | null;
  bought: string;
  when: string;
  pill: string | null;
  tone: string;
  remarks: string[];
  courier: string | null;
  is_open: boolean;
  buttons: Reply[];
  words: string;
  note: string | null;
  note_words: string;
};

/** A row in a list, with its note if that is to be shown. */
type Entry = { row: Row; note?: string | null };

type Lists = {
  returnable: string;
  undated: string | null;
  sections: { heading: string; rows: Row[]; lead: string | null }[];
  rows: Row[];
  search: { letters: Record<string, string>; labels: string[] };
  rules: { shop: string; window: string; forget: string }[];
  places: Place[] | null;
  decisions: number;
};

type Detail = {
  row: Row;
  code: string;
  today: string;
  last_day: string | null;
  delivered_on: string | null;
  quote: { text: string; is_marked: boolean }[];
  date_sum: string | null;
  reasons: string[];
  timeline: { day: string; what: string; is_ahead: boolean }[];
  facts: Record<string, string[]>;
  links: Link[];
  mails: Link[];
  note: string | null;
  buttons: Reply[];
  items: { text: string; price: string | null; state: string | null; is_open: boolean; buttons: Reply[] }[];
  question: string | null;
  instructions: { lines: string[]; links: Link[] } | null;
  courier: { message: string; lines: string[]; links: Link[]; buttons: Reply[]; needs_places: boolean } | null;
  refund: { headline: string | null; sentences: string[]; buttons: Reply[]; sum_label: string | null } | null;
  changes: { id: string; label: string }[];
  check_in: string | null;
  windows: Reply[];
  ask: Reply;
  takes_policy: boolean;
  asks_delivery: boolean;
  asks_window: boolean;
  is_being_checked: boolean;
};

type SelectedPolicy = {
  host: string;
  text: string;
  shops: Shop[];
  shop: Shop | null;
  result: Result | null;
  /** How many the worker had just after it. With more, Undo would take back something else. */
  decisions: number | null;
};

/** Runs a command or another request, and tells whether it was carried out. `confirmation` replaces the worker's answer. */
type Run = (request: string | ((pairing: Pairing) => Promise<Result>), confirmation?: string) => Promise<boolean>;
