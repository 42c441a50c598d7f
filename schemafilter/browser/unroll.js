// Scrolls a page, offers its controls, and remembers the rows that a list takes away again.
pressable => {
  const NEWS = 3; // So many unseen texts at once are new rows. Fewer may be a clock.
  const REDRAW_MS = 200; // A list may wait this long after a scroll before it redraws.

  const pause = milliseconds => new Promise(done => setTimeout(done, milliseconds));
  // Scroll events and observers are served with a frame, which comes late on a busy machine.
  const frames = () => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
  // A form's controls hide its own members of the same name, such as "children".
  const everything = () => [...document.querySelectorAll("body *:not(form)")];
  const inert = document.implementation.createHTMLDocument("");
  let isStale = true;
  new MutationObserver(() => (isStale = true)).observe(document, {
    childList: true,
    characterData: true,
    subtree: true,
  });

  // The texts and link addresses in an element, in order.
  const valuesIn = element => {
    const values = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = element; node; node = walker.nextNode()) {
      const value = node instanceof Text ? node.data.trim() : node instanceof HTMLAnchorElement && node.href;
      if (value && !/^(script|style)$/.test(node.parentNode.localName)) values.push(value);
    }
    return values;
  };
  let places;
  const placeOf = element => {
    const parent = element.parentElement;
    if (parent && !places.has(element)) {
      const counts = {};
      for (const child of parent.querySelectorAll(":scope > *")) {
        counts[child.tagName] = (counts[child.tagName] ?? 0) + 1;
        places.set(child, `${placeOf(parent)}/${child.tagName}[${counts[child.tagName]}]`);
      }
    }
    return places.get(element) ?? "";
  };

  // A list is known by its element or, once a script has replaced that, by its place.
  const listOf = new Map();
  const listFor = (element, orphans) => {
    if (listOf.has(element)) return listOf.get(element);
    const tags = [...element.children].map(child => child.tagName);
    const isList = tags.some((tag, at) => tag == tags[at + 1] && tag == tags[at + 2]);
    const place = (isList || orphans.size) && placeOf(element);
    if (!isList && !orphans.has(place)) return null;
    const list = orphans.get(place) ?? { place, rows: [], byKey: new Map(), shown: [] };
    listOf.delete(list.element);
    listOf.set((list.element = element), list);
    return list;
  };

  const remember = list => {
    const now = [...list.element.children]
      .map(element => ({ element, values: valuesIn(element) }))
      .filter(row => row.values.length);
    const counts = new Map();
    for (const row of now) {
      row.key = row.values.join("\n");
      for (const value of new Set(row.values)) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    const keys = new Set(now.map(row => row.key));
    const missing = new Map(list.shown.filter(row => !keys.has(row.key)).map(row => [row.own[0], row]));
    const fresh = now.filter(row => !list.byKey.has(row.key));
    // Elements that are used again stand anywhere among their siblings.
    for (const row of fresh) row.box = row.element.getBoundingClientRect();
    if (missing.size) fresh.sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left);
    for (const { element, values, key } of fresh) {
      if (list.byKey.has(key)) continue;
      const own = values.filter(value => counts.get(value) == 1);
      // A row that keeps its first value and most others has been updated, not replaced.
      let row = own.length ? missing.get(own[0]) : undefined;
      if (row && 2 * row.own.filter(value => values.includes(value)).length < row.own.length) row = undefined;
      if (row) list.byKey.delete(row.key);
      else list.rows.push((row = {}));
      list.byKey.set(key, Object.assign(row, { key, own, values, copy: inert.importNode(element, true) }));
    }
    list.shown = now.map(row => list.byKey.get(row.key)).filter(Boolean);
  };

  const seen = new Set();
  let growths = 0;
  let tallest = 0;
  const look = () => {
    if (!isStale || !document.body) return growths;
    isStale = false;
    const before = seen.size;
    for (const value of valuesIn(document.body)) seen.add(value);
    const height = document.documentElement.scrollHeight;
    if (seen.size - before >= (height > tallest ? 1 : NEWS)) growths++;
    tallest = Math.max(tallest, height);
    const gone = [...listOf.values()].filter(list => !list.element.isConnected);
    const orphans = new Map(gone.map(list => [list.place, list]));
    places = new Map();
    for (const element of [document.body, ...everything()]) {
      const list = element.childElementCount && listFor(element, orphans);
      if (list) remember(list);
    }
    return growths;
  };

  // Put back the rows of the one list that accounts for the values that have left the page.
  const restore = () => {
    look();
    const present = new Set(valuesIn(document.body));
    const lists = [...listOf.values()];
    for (const list of lists) {
      const gone = list.rows.filter(row => !list.element.isConnected || !list.shown.includes(row));
      list.lost = new Set(gone.flatMap(row => row.values).filter(value => !present.has(value))).size;
    }
    const most = lists.reduce((most, list) => Math.max(most, list.lost), 0);
    // The elements around a list lose the same values, but in fewer and larger pieces.
    const [list] = lists
      .filter(list => list.lost >= Math.max(NEWS, 0.8 * most))
      .sort((a, b) => b.rows.length - a.rows.length || b.place.length - a.place.length);
    if (!list) return;
    if (!list.element.isConnected) document.body.append(list.element);
    list.element.replaceChildren(...list.rows.map(row => row.copy));
  };

  let ends = [];
  const aim = async () => {
    const panes = everything().filter(
      pane => pane.scrollHeight > pane.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(pane).overflowY),
    );
    const page = document.scrollingElement ?? document.documentElement;
    ends = [page, document.body, ...panes].map(pane => [pane, pane.scrollHeight - pane.clientHeight]);
    const before = look();
    // Whatever loads on coming into view must first leave it.
    for (const [pane, end] of ends) {
      if (end > 0 && pane.scrollTop >= end - 1) pane.scrollBy({ top: -innerHeight, behavior: "instant" });
    }
    await frames();
    return before;
  };
  // Less than a screen at a time, so that every row comes into view. Returns whether it moved.
  const step = async () => {
    const before = growths;
    let hasMoved = false;
    for (const [pane, end] of ends) {
      const from = pane.scrollTop;
      const top = Math.min(end, from + 0.8 * Math.min(pane.clientHeight, innerHeight));
      if (top > from) pane.scrollTo({ top, behavior: "instant" });
      hasMoved ||= pane.scrollTop > from;
    }
    await frames();
    for (let waited = 0; look() == before && hasMoved && waited < REDRAW_MS; waited += 20) await pause(20);
    return hasMoved;
  };

  // Return the page's markup, with a number on each visible element that takes a click.
  let controls = [];
  const offer = () => {
    const points = element => getComputedStyle(element).cursor == "pointer";
    controls = everything().filter(
      element =>
        element.checkVisibility() &&
        (element.matches("a, button, input, [role=button], [onclick]") ||
          (points(element) && !points(element.parentElement))),
    );
    controls.forEach((control, number) => control.setAttribute(pressable, number));
    const markup = document.documentElement.outerHTML;
    controls.forEach(control => control.removeAttribute(pressable));
    return markup;
  };
  const press = number => controls[number].click();

  return { aim, look, offer, press, restore, step };
}
