// What the user has typed and not yet sent. It outlives a redraw, Back and a reload, but not the tab or the pairing.

const PREFIX = "draft ";

/**
 * The fields themselves are kept too, since a half-typed date has no value that could be saved.
 * @type {Map<string, Field>}
 */
const fields = new Map();

/**
 * Gives a new field its draft. Its id must name the order, if it belongs to one.
 * @template {Field | HTMLSelectElement} Made
 * @param {Made} field
 */
export function drafted(field) {
  const draft = sessionStorage.getItem(PREFIX + field.id);
  if (draft !== null) field.value = draft;
  field.dataset.drafted = "";
  field.addEventListener("input", () => sessionStorage.setItem(PREFIX + field.id, field.value));
  return field;
}

/** @param {string} id */
export function hasDraft(id) {
  return Boolean(sessionStorage.getItem(PREFIX + id) || fields.get(id)?.validity.badInput);
}

/**
 * What the field on the page holds. That may be an earlier one than the last that was made with this id.
 * @param {string} id
 */
export function valueOf(id) {
  return /** @type {Field} */ (document.getElementById(id)).value;
}

/**
 * Once it is sent, a field follows the worker again, through an Undo too.
 * @param {string} id
 * @param {(value: string) => Promise<boolean>} send
 */
export async function sendDraft(id, send) {
  const [field, value] = [fields.get(id), valueOf(id)];
  const isDone = await send(value);
  if (isDone && field?.value === value) {
    sessionStorage.removeItem(PREFIX + id);
    field.form?.reset();
  }
  return isDone;
}

/**
 * The field to show in place of a new one: the first that was made with its id, brought up to date.
 * @param {Field} fresh
 */
export function lastingField(fresh) {
  const kept = fields.get(fresh.id) ?? fresh;
  fields.set(fresh.id, kept);
  for (const name of ["defaultValue", "max", "oninput"]) {
    if (Reflect.get(kept, name) !== Reflect.get(fresh, name)) Reflect.set(kept, name, Reflect.get(fresh, name));
  }
  return kept;
}

export function forgetDrafts() {
  fields.clear();
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
}
