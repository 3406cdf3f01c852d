/** The home page's "Select all". */

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.hasAttribute("data-select-all"))) return;
  for (const box of target.form?.querySelectorAll("input") ?? []) {
    if (box.name === "item") box.checked = target.checked;
  }
});

export {};
