// Ties the panes of a report together. Things belong together if they share a `data-field`
// (one or more keys; "2" takes in "2.0") or a `data-record` ("1.4" is record 4 of sheet 1).
"use strict";

const LINKED = "[data-field], [data-record]";

function meaningOf(element) {
  return {
    fields: element.dataset.field ? element.dataset.field.split(" ") : [],
    record: element.closest("[data-record]")?.dataset.record,
  };
}

function sharesField(meaning, wanted) {
  return wanted.fields.some((key) => meaning.fields.some((own) => `${own}.`.startsWith(`${key}.`)));
}

// 2 for the thing itself, 1 for the rest of its field or record, and 0 for anything else.
function closeness(meaning, wanted) {
  const sameField = sharesField(meaning, wanted);
  if (wanted.record === undefined) return sameField ? 2 : 0;
  const sameRecord = meaning.record === wanted.record;
  if (!wanted.fields.length) return sameRecord ? 2 : 0;
  if (sameField && (sameRecord || meaning.record === undefined)) return 2;
  return sameRecord ? 1 : 0;
}

// Scrolls one pane only. `scrollIntoView` would move the whole window under the pointer.
function bringIntoView(element, scroller) {
  const box = element.getBoundingClientRect();
  const frame = scroller.getBoundingClientRect();
  const corner = scroller.querySelector("thead th")?.getBoundingClientRect(); // It stays put.
  const top = corner?.bottom ?? frame.top;
  const left = corner?.right ?? frame.left;
  if (box.top < top || box.bottom > frame.bottom) {
    scroller.scrollTop += box.top - top - Math.max(frame.bottom - top - box.height, 0) / 3;
  }
  if (box.left < left || box.right > frame.right) {
    scroller.scrollLeft += box.left - left - Math.max(frame.right - left - box.width, 0) / 2;
  }
}

function isInView(element, scroller) {
  const box = element.getBoundingClientRect();
  const frame = scroller.getBoundingClientRect();
  const fitsDown = box.top >= frame.top && box.bottom <= frame.bottom;
  return fitsDown && box.left >= frame.left && box.right <= frame.right;
}

function link(screen) {
  const all = (selector) => [...screen.querySelectorAll(selector)];
  const opened = new Set();
  let held = null;

  function showSheet(number) {
    const sheet = screen.querySelector(`.sheet[data-sheet="${number}"]`);
    if (!sheet) return;
    for (const other of all(".sheet")) other.hidden = other !== sheet;
    for (const tab of all("button[data-sheet]")) tab.ariaPressed = tab.dataset.sheet === number;
    const boxes = [...sheet.querySelectorAll("rect")];
    if (boxes.length && !opened.has(sheet)) {
      const first = boxes.reduce((a, b) => (b.y.baseVal.value < a.y.baseVal.value ? b : a));
      bringIntoView(first, sheet);
    }
    opened.add(sheet);
  }

  function light(target) {
    const wanted = target && meaningOf(target);
    screen.classList.toggle("pointing", Boolean(wanted));
    for (const element of all(LINKED)) {
      const level = wanted ? closeness(meaningOf(element), wanted) : 0;
      element.classList.toggle("lit", level === 2);
      element.classList.toggle("near", level === 1);
    }
    if (!wanted) return;
    if (wanted.record) {
      showSheet(wanted.record.split(".")[0]);
    } else if (!screen.querySelector(".sheet:not([hidden]) .lit")) {
      showSheet(screen.querySelector(".sheet:has(.lit)")?.dataset.sheet); // A rare field.
    }
    for (const scroller of all(".scroll:not([hidden])")) {
      if (!scroller.contains(target)) reveal(scroller, wanted);
    }
  }

  function reveal(scroller, wanted) {
    const within = (selector) => [...scroller.querySelectorAll(selector)];
    const lit = [".lit:not(thead *)", ".near"].map(within).find((some) => some.length) ?? [];
    // The value itself comes before the heading of its row or column.
    const values = lit.filter((element) => meaningOf(element).record !== undefined);
    const best = wanted.record !== undefined && values.length ? values : lit;
    if (best.length && !best.some((element) => isInView(element, scroller))) {
      bringIntoView(best[0], scroller);
    }
  }

  function hold(target) {
    held?.classList.remove("held");
    held = target === held ? null : target;
    held?.classList.add("held");
    light(target);
  }

  const follow = (event) => held || light(event.target.closest(LINKED));
  screen.addEventListener("pointerover", follow);
  screen.addEventListener("focusin", follow);
  screen.addEventListener("pointerleave", () => held || light(null));
  screen.addEventListener("click", ({ target }) => {
    if (target.matches("button[data-sheet]")) showSheet(target.dataset.sheet);
    else if (!target.closest("label, .corrections")) hold(target.closest(LINKED));
  });
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape") hold(null);
    else if (key === "Enter" && target.matches(LINKED)) hold(target);
  });
  screen.querySelector(".zoom")?.addEventListener("change", ({ target }) => {
    for (const svg of all(".sheet svg")) {
      svg.setAttribute("viewBox", target.checked ? svg.dataset.close : svg.dataset.whole);
    }
  });
  showSheet(screen.querySelector(".sheet")?.dataset.sheet);
  return { showSheet, letGo: () => hold(null) };
}
