// The preview is fetched beside the form, because a new page would forget the chosen file.

const form = /** @type {HTMLFormElement} */ (document.getElementById("upload"));
const found = /** @type {HTMLElement} */ (document.getElementById("found"));
const file = /** @type {HTMLInputElement} */ (form.elements.namedItem("file"));
let latest = 0;

async function preview() {
  const mine = ++latest;
  found.textContent = found.dataset.reading ?? "";
  const html = await fetch(location.href, { method: "POST", body: new FormData(form) })
    .then((response) => response.text())
    .catch(() => "");
  if (mine !== latest) return;
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("found");
  const failure = found.dataset.failure ?? "";
  found.replaceChildren(...(fresh?.childNodes ?? [failure]));
}

form.addEventListener("change", () => {
  if (file.files?.length) preview();
});
form.addEventListener("submit", (event) => {
  if (event.submitter?.getAttribute("name") !== "preview") return;
  event.preventDefault();
  preview();
});
