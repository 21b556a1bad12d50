/** A number box would drop a typed comma, and so read 7,1 as 71. Importing this makes it a decimal point. */

document.addEventListener("beforeinput", (event) => {
  const { target, data } = event;
  if (target instanceof HTMLInputElement && target.type === "number" && data?.includes(",")) {
    event.preventDefault();
    // The only way to type into a number box, which has no selection to edit.
    document.execCommand("insertText", false, data.replaceAll(",", data.includes(".") ? "" : "."));
  }
});
