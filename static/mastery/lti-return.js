/** Sends a chosen module back to the learning platform, with no further click. */

document.querySelector("form")?.submit();

export {};
