/**
 * After Back, a browser may fetch the page anew and put back what was typed. The form then has a
 * new token, so it names those that it was sent with before. See handrail/pages/submissions.py.
 */

const MAX_TOKENS = 5;
const FILLED_IN = "textarea, select, input:not([type=hidden], [type=checkbox], [type=submit])";

const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
/** @type {string[]} */
const earlier = (arrival?.type === "back_forward" && history.state?.sentWith) || [];

addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (defaultPrevented || !(form instanceof HTMLFormElement)) return;
  const inputs = [...form.querySelectorAll("input")];
  const token = inputs.find(({ name }) => name === "csrfmiddlewaretoken")?.value;
  // No browser puts a password back, so whoever types one again means to send the form again.
  const retyped = inputs.some(({ type, value }) => type === "password" && value);
  if (!token || retyped || !form.querySelector(FILLED_IN)) return;

  history.replaceState({ ...history.state, sentWith: [token, ...earlier].slice(0, MAX_TOKENS) }, "");
  if (!earlier.length || inputs.some(({ name }) => name === "earlier_tokens")) return;
  const field = { type: "hidden", name: "earlier_tokens", value: earlier.join(" ") };
  form.appendChild(Object.assign(document.createElement("input"), field));
});

export {};
