/* global document, getSelection */
// Gives each block of code a button that copies it, and one that saves it where it has a file's name.

/** @param {string} label @param {(button: HTMLButtonElement) => unknown} act */
function newButton(label, act) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  button.addEventListener("click", () => act(button));
  return button;
}

/** @param {HTMLElement} code @param {HTMLButtonElement} button */
async function copyCode(code, button) {
  try {
    await navigator.clipboard.writeText(code.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(code);
    button.textContent = "Selected: press Ctrl+C";
  }
  setTimeout(() => { button.textContent = "Copy"; }, 2000);
}

/** @param {HTMLElement} code @param {string} name */
function saveCode(code, name) {
  // With a text type, a browser may add .txt to the name.
  const file = new Blob([code.textContent ?? ""], { type: "application/octet-stream" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
}

for (const block of document.querySelectorAll(".code")) {
  const code = /** @type {HTMLElement} */ (block.querySelector("code"));
  const name = block.getAttribute("data-file");
  const buttons = Object.assign(document.createElement("div"), { className: "buttons" });
  buttons.append(newButton("Copy", (button) => copyCode(code, button)));
  if (name) buttons.append(newButton(`Download ${name}`, () => saveCode(code, name)));
  block.prepend(buttons);
}
