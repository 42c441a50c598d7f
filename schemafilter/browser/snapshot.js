// Serialise the page as it stands, as one file that needs neither scripts nor the network.
// `fetched` has the text of each style sheet by address, for those that scripts may not read.
// `url` is the address that it was opened at, whatever its scripts have made of that since.
([fetched, url]) => {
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
  // A form's controls hide its own members of the same name, so those come from the prototypes.
  const own = (type, name, node) => Reflect.get(type.prototype, name, node);
  const shownChildren = element => {
    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    const holder = own(Element, "shadowRoot", element) ?? element;
    return slotted.length ? slotted : own(Node, "childNodes", holder);
  };
  const copyOf = node => {
    if (node instanceof CDATASection) return inert.createTextNode(node.data);
    if (!(node instanceof Element)) return inert.importNode(node);
    if (Element.prototype.matches.call(node, LEFT_OUT)) return "";
    if (node.sheet instanceof CSSStyleSheet) {
      // The styles of a shadow tree would apply to the whole page once it is flattened.
      return node.getRootNode() === document ? styleFor(node.sheet) : "";
    }
    const copy = inert.importNode(node);
    const isImage = node instanceof HTMLImageElement && node.naturalWidth;
    if (isImage && !node.hasAttribute("width") && !node.hasAttribute("height")) {
      // Images are not saved, so they must keep their room.
      copy.setAttribute("width", node.width);
      copy.setAttribute("height", node.height);
    }
    for (const child of shownChildren(node)) Element.prototype.append.call(copy, copyOf(child));
    return copy;
  };

  const root = copyOf(document.documentElement);
  const head = root.querySelector("head") ?? root;
  head.prepend(create("meta", { charset: "utf-8" }), create("base", { href: document.baseURI }));
  head.append(...document.adoptedStyleSheets.map(styleFor));
  const doctype = document.compatMode === "CSS1Compat" ? "<!DOCTYPE html>\n" : "";
  const address = url.replaceAll("--", "%2D%2D");
  const length = String(address.length).padStart(4, "0");
  return `${doctype}<!-- saved from url=(${length})${address} -->\n${root.outerHTML}\n`;
}
