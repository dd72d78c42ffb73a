// The first screen: one paste connects the sidebar to the worker.

import { element, form, sentence } from "../dom.js";
import { heading } from "./parts.js";

const STEPS = [
  "Keep `mailbot run` running, or `mailbot serve` if you only import.",
  "In another terminal, run `mailbot pair`.",
  "Paste the link that it prints here.",
];

/** @param {(pasted: string) => Promise<void>} pair @param {string} whyUnpaired */
export function pairScreen(pair, whyUnpaired) {
  const problem = element("p", { id: "problem", className: "problem", role: "alert" }, ...sentence(whyUnpaired));
  const field = element("textarea", {
    id: "link",
    rows: 3,
    required: true,
    spellcheck: false,
    autocomplete: "off",
    placeholder: "http://127.0.0.1:8642/#token=…",
  });
  const submit = () => pair(field.value).catch((error) => problem.replaceChildren(...sentence(error.message)));
  field.setAttribute("aria-describedby", problem.id);
  field.addEventListener("input", (event) => {
    problem.replaceChildren();
    if (event.inputType === "insertFromPaste" || event.inputType === "insertLineBreak") submit();
  });
  return [
    heading("Never miss a return window"),
    element("p", "muted", "Connect this sidebar to your own Return Watch. It talks to nothing else."),
    element("ol", "steps", ...STEPS.map((step) => element("li", {}, element("span", {}, ...sentence(step))))),
    form(
      "box fields",
      submit,
      element("label", { htmlFor: field.id }, "Pairing link"),
      field,
      problem,
      element("button", "main", "Connect"),
    ),
  ];
}
