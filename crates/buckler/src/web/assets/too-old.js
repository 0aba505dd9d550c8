// Tells a browser that is older than those in `.browserslistrc` so. It is ES5, and no module, so that any can read it.

if (!window.HTMLDialogElement || !String.prototype.replaceAll) {
  document.body.insertAdjacentHTML(
    "afterbegin",
    '<p role="alert" style="padding: 16px; background: #f9e2de; color: #1e2129; font: bold 20px sans-serif">' +
      "This browser is too old for Buckler, which needs Chrome 85, Firefox 98, or Safari or iOS 15.4. " +
      "Update it, or use another device. The GM can answer for you meanwhile.</p>"
  );
}
