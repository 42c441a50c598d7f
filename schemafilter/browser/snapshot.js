// Serialise the page as it stands, as one file that needs neither scripts nor the network.
// `fetched` has the text of each style sheet by address, for those that scripts may not read.
fetched => {
  // A document without a window loads no image and runs no custom element.
  const inert = document.implementation.createHTMLDocument("");
  const create = (tag, attributes) => {
    const element = inert.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };

  // Rules are read from the browser, because scripts add some that no element's text holds.
  const rulesOf = sheet => {
    let css;
    try {
      css = [...sheet.cssRules]
        .map(rule => (rule.styleSheet ? rulesOf(rule.styleSheet) : rule.cssText))
        .join("\n");
    } catch {
      css = fetched[sheet.href] ?? "";
    }
    return sheet.media.length ? `@media ${sheet.media.mediaText} {\n${css}\n}` : css;
  };
  const styleFor = sheet => {
    const style = create("style", {});
    style.textContent = rulesOf(sheet).replace(/<\/(style)/gi, "<\\/$1");
    return style;
  };

  const LEFT_OUT = "script:not([type*=json]), noscript, base, meta[charset], meta[http-equiv]";
  const shownChildren = element => {
    const slotted = element.assignedNodes?.() ?? [];
    return slotted.length ? slotted : (element.shadowRoot ?? element).childNodes;
  };
  const copyOf = node => {
    if (node.nodeType === Node.CDATA_SECTION_NODE) return inert.createTextNode(node.data);
    if (node.nodeType !== Node.ELEMENT_NODE) return inert.importNode(node);
    if (node.matches(LEFT_OUT)) return "";
    // The styles of a shadow tree would apply to the whole page once it is flattened.
    if (node.sheet) return node.getRootNode() === document ? styleFor(node.sheet) : "";
    const copy = inert.importNode(node);
    if (node.naturalWidth && !node.hasAttribute("width") && !node.hasAttribute("height")) {
      // Images are not saved, so they must keep their room.
      copy.setAttribute("width", node.width);
      copy.setAttribute("height", node.height);
    }
    for (const child of shownChildren(node)) copy.append(copyOf(child));
    return copy;
  };

  const root = copyOf(document.documentElement);
  const head = root.querySelector("head") ?? root;
  head.prepend(create("meta", { charset: "utf-8" }), create("base", { href: document.baseURI }));
  head.append(...document.adoptedStyleSheets.map(styleFor));
  const doctype = document.compatMode === "CSS1Compat" ? "<!DOCTYPE html>\n" : "";
  const address = location.href.replaceAll("--", "%2D%2D");
  const length = String(address.length).padStart(4, "0");
  return `${doctype}<!-- saved from url=(${length})${address} -->\n${root.outerHTML}\n`;
}
