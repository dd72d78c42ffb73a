// The number on the toolbar's icon.

/** @param {Summary | "unknown" | "unpaired"} state */
export async function showBadge(state) {
  const [text, color, title] = look(state);
  await Promise.all([
    chrome.action.setBadgeText({ text }),
    chrome.action.setBadgeBackgroundColor({ color }),
    chrome.action.setTitle({ title: `Return Watch: ${title}` }),
  ]);
}

/**
 * An empty badge must mean that nothing is expiring, never that nobody is looking.
 * @param {Summary | string} state
 */
function look(state) {
  const [red, grey] = ["#a12a12", "#5d655f"];
  if (state === "unpaired") return ["", grey, "not paired yet"];
  if (typeof state === "string") return ["?", grey, "not connected"];
  if (state.urgent) return [String(state.urgent), red, `${state.urgent} expiring soon`];
  if (state.banner) return ["!", state.banner.is_fault ? red : grey, state.banner.title];
  return ["", grey, "nothing is expiring soon"];
}
