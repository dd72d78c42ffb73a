// What mailbot/web/sidebar sends, and what the screens share.

type Pairing = { address: string; token: string };
type Banner = { title: string; text: string; is_fault: boolean };
type Reply = { label: string; command: string };
type Link = { label: string; url: string | null; host: string | null };
type Result = { done: boolean; message: string; undo: string | null; draft?: string | null };
type Shop = { name: string; handle: string };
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
  key: string;
  title: string;
  shop: string;
  price: string | null;
  bought: string;
  when: string;
  time_left: string | null;
  tone: string;
  remarks: string[];
  is_open: boolean;
  answers: Reply[];
  words: string;
};

type Lists = {
  returnable: string;
  sections: { heading: string; keys: string[]; lead: string | null }[];
  rows: Row[];
  rules: { shop: string; window: string; forget: string }[];
  decisions: number;
};

type Detail = {
  row: Row;
  code: string;
  today: string;
  last_day: string | null;
  quote: { text: string; is_marked: boolean }[];
  date_sum: string | null;
  reasons: string[];
  timeline: { day: string; what: string; is_ahead: boolean }[];
  facts: Record<string, string[]>;
  links: Link[];
  mails: Link[];
  note: string | null;
  buttons: Reply[];
  undo: Reply | null;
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

/** Runs a command, and tells whether it was carried out. `confirmation` replaces the worker's answer. */
type Run = (command: string, confirmation?: string, page?: string) => Promise<boolean>;
