// Turns clicks into examples. The table on the screen is only a preview of them: the command
// learns again from the saved values. A pick is a value on a page, as picks.py describes it.

const MOST_MATCHES = 8;
const HELP =
  "Click a value on the page, or find it by its text, to say which column it is. " +
  "Click a field to rename or drop it.";

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function plainText(value) {
  if (value === null || value === undefined) return "";
  if (typeof value !== "object") return String(value);
  return Object.values(value).map(plainText).filter(Boolean).join(" | ");
}

// Text only ever enters the document as a text node.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function linked(made, meaning) {
  Object.assign(made.dataset, meaning);
  return made;
}

function readPicks(sheets) {
  return sheets.flatMap(({ picks }, sheet) =>
    picks.map(([text, link, box, record, cell, kin, item]) => ({
      sheet,
      text,
      link,
      box,
      record,
      cell,
      kin,
      item,
    })),
  );
}

// A table has a `shape`, a `list` (null for the one that was extracted), `columns`, and `rows` by
// their place. A row's `cells` are what it shows, and `said` is what the user has clicked.
function extractedTable({ shape, columns, sheets }) {
  const rows = sheets.flatMap(({ records }, sheet) =>
    records.map((record, number) => {
      const cells = new Map(columns.map(({ key, name }) => [key, record[name]]));
      return [`${sheet}.${number}`, { sheet, cells, said: new Map(), touched: new Set() }];
    }),
  );
  return { shape, list: null, columns, rows: new Map(rows) };
}

// The ways in which a pick can become a column. Each says which table that is, and where in it any
// pick stands: as [row, cell], or nowhere.
function waysFor(pick, picks, table) {
  const inRecords = (other) => other.record !== null && [other.record, other.cell];
  const onPage = (other) => [0, `${other.record} ${other.cell}`];
  const inList = (list) => (other) => other.item?.[0] === list && other.item.slice(1);
  const current = { null: inRecords, page: onPage }[table.list];
  const ways = [];
  const here = { shape: table.shape, list: table.list, place: current ?? inList(table.list) };
  if (here.place(pick)) {
    ways.push({ ...here, title: "its text" });
    if (pick.link) ways.push({ ...here, title: "its link", isLink: true });
    const [row] = here.place(pick);
    const isKin = (other) => other.kin === pick.kin && other.sheet === pick.sheet;
    const rowOf = (other) => here.place(other)?.[0];
    const count = picks.filter((other) => isKin(other) && rowOf(other) === row).length;
    const place = (other) => rowOf(other) !== undefined && [rowOf(other), other.kin];
    if (count > 1) ways.push({ ...here, title: `all ${count} like it`, isMany: true, place });
  }
  if (pick.item && pick.item[0] !== table.list) {
    const [list] = pick.item;
    ways.push({ shape: "list", list, place: inList(list), title: "a row for each in its list" });
  }
  if (table.shape === "list" && !here.place(pick)) {
    ways.push({ shape: "page", list: "page", place: onPage, title: "one row for the page" });
  }
  return ways;
}

function touchedBy(pick, way, picks) {
  const [, cell] = way.place(pick);
  return picks.filter((other) => way.place(other)?.[1] === cell);
}

// A user may cut a value short, as "1854" out of "Published: 1854". The preview cuts the same
// words off the others.
function cutLike(whole, typed) {
  const at = whole.indexOf(typed);
  const [before, after] = at < 0 ? ["", ""] : [whole.slice(0, at), whole.slice(at + typed.length)];
  return (text) => {
    const rest = text.startsWith(before) ? text.slice(before.length) : text;
    return after && rest.endsWith(after) ? rest.slice(0, -after.length) : rest;
  };
}

function withColumn(before, name, pick, way, typed, picks) {
  const isSameTable = way.list === before.list;
  const table = isSameTable
    ? structuredClone(before)
    : { shape: way.shape, list: way.list, columns: [], rows: new Map() };
  let column = table.columns.find((other) => other.name === name);
  if (!column) {
    column = { key: `new-${name}`, name, colour: "", kind: "text" };
    table.columns.push(column);
  }
  const { key } = Object.assign(column, { isPicked: true });
  const read = (other) => (way.isLink ? other.link : other.text);
  const cut = cutLike(read(pick), typed);
  const rowOf = (other) => {
    const place = `${other.sheet}.${way.place(other)[0]}`;
    const blank = { sheet: other.sheet, cells: new Map(), said: new Map(), touched: new Set() };
    return table.rows.get(place) ?? table.rows.set(place, blank).get(place);
  };
  const values = new Map();
  for (const other of touchedBy(pick, way, picks)) {
    const text = other === pick ? typed : cut(read(other));
    values.set(rowOf(other), way.isMany ? [...(values.get(rowOf(other)) ?? []), text] : text);
  }
  for (const row of table.rows.values()) {
    if (plainText(row.cells.get(key)) !== plainText(values.get(row))) row.touched.add(key);
    row.cells.set(key, values.get(row));
    row.said.delete(key);
  }
  rowOf(pick).said.set(key, values.get(rowOf(pick)));
  column.isCut = typed !== read(pick);
  return table;
}

// The clicked rows, and as few others as show a value of each column. A list needs two.
function examplesOf(table, sheets) {
  const rows = [...table.rows.values()];
  const valueIn = (row, { key, isCut }) => row.said.get(key) ?? (isCut ? null : row.cells.get(key));
  const chosen = new Set(rows.filter((row) => row.said.size));
  for (const column of table.columns) {
    const hasValue = (row) => plainText(valueIn(row, column));
    if (![...chosen].some(hasValue) && rows.some(hasValue)) chosen.add(rows.find(hasValue));
  }
  const [first] = chosen.size ? chosen : rows;
  const isRival = (row) => row.sheet === first.sheet && table.shape === "list";
  for (const row of rows.filter(isRival)) if (chosen.size < 2) chosen.add(row);
  // Written by hand, since an object would move a name such as "2024" to the front.
  const line = (row) => {
    const cells = table.columns.map((column) => [column.name, valueIn(row, column) ?? null]);
    const pairs = [["_page", sheets[row.sheet].name], ...cells];
    return `{${pairs.map((pair) => pair.map((part) => JSON.stringify(part)).join(": ")).join(", ")}}\n`;
  };
  return rows
    .filter((row) => chosen.has(row) || row === first)
    .map(line)
    .join("");
}

function drawTable(table, sheets) {
  const isUpright = table.shape === "page";
  const heading = ({ key, name, colour }) => {
    const title = element(
      "span",
      { className: "name" },
      element("i", { className: "swatch" }),
      name,
    );
    return linked(element("th", { className: colour, tabIndex: 0 }, title), { field: key });
  };
  const line = ([place, row], number) => {
    const record = table.list === null ? { record: place } : {};
    const cell = ({ key, colour }) => {
      const value = element(
        "div",
        { className: "value", dir: "auto" },
        plainText(row.cells.get(key)),
      );
      const className = `${colour} ${row.touched.has(key) ? "touched" : ""}`;
      return linked(element("td", { className }, value), { field: key, ...record });
    };
    const title = isUpright
      ? element("th", {}, sheets[row.sheet].name.split(/[/\\]/).pop())
      : element("th", { className: "number" }, number + 1);
    return [title, ...table.columns.map(cell)];
  };
  let grid = [[element("th"), ...table.columns.map(heading)], ...[...table.rows].map(line)];
  if (isUpright) grid = grid[0].map((_, across) => grid.map((cells) => cells[across]));
  const [head, ...body] = grid.map((cells) => element("tr", {}, ...cells));
  const className = isUpright ? "upright" : "";
  return element("table", { className }, element("thead", {}, head), element("tbody", {}, ...body));
}

function correct(screen, { showSheet, letGo }) {
  const find = (selector) => screen.querySelector(selector);
  const data = JSON.parse(screen.dataset.table);
  const picks = readPicks(data.sheets);
  const history = [extractedTable(data)];
  const [form, extracted] = [find(".naming"), find(".records table")];
  const inputs = form.elements;
  let subject = null; // What the form is about: {pick, ways} or {column}.
  let opener = null;

  const say = (text) => (find(".effect").textContent = text);

  function outline(marked, kind) {
    screen.querySelectorAll(`rect.${kind}`).forEach((rect) => rect.remove());
    for (const { sheet, box } of marked.filter((pick) => pick?.box)) {
      const svg = find(`.sheet[data-sheet="${sheet}"] svg`);
      const rect = svg.appendChild(document.createElementNS(svg.namespaceURI, "rect"));
      ["x", "y", "width", "height"].forEach((name, at) => rect.setAttribute(name, box[at]));
      rect.classList.add("pick", kind);
    }
  }

  function pickAt({ target, clientX, clientY }) {
    const svg = target.closest(".sheet svg");
    if (!svg) return undefined;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    const sheet = Number(svg.parentElement.dataset.sheet);
    const holds = ([left, top, width, height]) =>
      x >= left && x <= left + width && y >= top && y <= top + height;
    const under = picks.filter((pick) => pick.sheet === sheet && pick.box && holds(pick.box));
    return under.sort((a, b) => a.box[2] * a.box[3] - b.box[2] * b.box[3])[0];
  }

  function open(about) {
    subject = about;
    form.hidden = !about;
    outline([], "alike");
    if (!about) return say(history.length > 1 ? summary() : HELP);
    opener = form.contains(document.activeElement) ? opener : document.activeElement;
    find(".picked").hidden = inputs.value.disabled = !about.pick;
    find(".chosen").hidden = find(".drop").hidden = !about.column;
    find(".drop").disabled = history.at(-1).columns.length === 1;
    inputs.way.hidden = !about.pick;
    inputs.way.replaceChildren(
      ...(about.ways ?? []).map((way) => element("option", {}, way.title)),
    );
    inputs.column.value = about.column?.name ?? "";
    inputs.column.setCustomValidity("");
    if (about.pick) preview();
    else say("Give it another name, or drop it.");
    inputs.column.focus({ preventScroll: true });
    inputs.column.select();
  }

  function openPick(pick) {
    open({ pick, ways: waysFor(pick, picks, history.at(-1)) });
  }

  function preview() {
    const [{ pick }, way, table] = [
      subject,
      subject.ways[inputs.way.selectedIndex],
      history.at(-1),
    ];
    const touched = touchedBy(pick, way, picks);
    const rows = new Set(touched.map((other) => `${other.sheet}.${way.place(other)[0]}`)).size;
    inputs.value.value = way.isLink ? pick.link : pick.text;
    outline(touched, "alike");
    if (way.list === table.list)
      say(`${rows} of ${counted(table.rows.size, "row")} have a value in this place.`);
    else
      say(`This starts another table, of ${counted(rows, "row")}. Then click its other columns.`);
  }

  function summary() {
    const rows = [...history.at(-1).rows.values()];
    const touched = rows.filter((row) => row.touched.size).length;
    return `A preview: new values in ${touched} of ${counted(rows.length, "row")}.`;
  }

  function show() {
    const [table, isCorrected] = [history.at(-1), history.length > 1];
    find(".records .scroll").replaceChildren(isCorrected ? drawTable(table, data.sheets) : extracted);
    for (const { key, name } of data.columns) {
      const kept = table.list === null && table.columns.find((column) => column.key === key);
      const node = find(`.node[data-field="${key}"]`);
      node.classList.toggle("dropped", !kept);
      node.querySelector(".name").lastChild.textContent = kept ? kept.name : name;
    }
    const touched = find(".touched");
    if (touched) bringIntoView(touched, find(".records .scroll"));
    find("datalist").replaceChildren(
      ...table.columns.map(({ name }) => element("option", {}, name)),
    );
    find(".undo").hidden = find(".save").hidden = find(".command").hidden = !isCorrected;
    const shape = table.shape === data.shape ? "" : ` --records ${table.shape}`;
    find(".command code").textContent = data.command + shape;
    close();
  }

  function close() {
    const hadFocus = form.contains(document.activeElement);
    letGo();
    open(null);
    const isThere = opener !== document.body && opener?.checkVisibility();
    if (hadFocus) (isThere ? opener : find(".search")).focus();
  }

  function changeColumns(change) {
    const table = structuredClone(history.at(-1));
    history.push({
      ...table,
      columns: table.columns.flatMap((column) =>
        column.key === subject.column.key ? change(column) : column,
      ),
    });
    show();
  }

  function faultIn(name) {
    if (!name || name.startsWith("_")) return "A name cannot be blank, or start with _.";
    const rivals = subject.column ? history.at(-1).columns : [];
    const isTaken = rivals.some((column) => column.name === name && column !== subject.column);
    return isTaken ? "Another column has this name." : "";
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const name = inputs.column.value.trim();
    inputs.column.setCustomValidity(faultIn(name));
    if (!form.reportValidity()) return;
    if (subject.column) return changeColumns((column) => ({ ...column, name }));
    const way = subject.ways[inputs.way.selectedIndex];
    history.push(
      withColumn(history.at(-1), name, subject.pick, way, inputs.value.value.trim(), picks),
    );
    show();
  });
  inputs.column.addEventListener("input", () => inputs.column.setCustomValidity(""));
  inputs.way.addEventListener("change", preview);
  find(".drop").addEventListener("click", () => changeColumns(() => []));
  find(".undo").addEventListener("click", () => history.pop() && show());
  find(".save").addEventListener("click", () => {
    const file = new Blob([examplesOf(history.at(-1), data.sheets)], { type: "application/jsonl" });
    element("a", { href: URL.createObjectURL(file), download: "examples.jsonl" }).click();
  });

  find(".search").addEventListener("input", ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    const matches = picks.filter((pick) => wanted && pick.text.toLowerCase().includes(wanted));
    const offer = (pick) => {
      const onfocus = () => {
        showSheet(String(pick.sheet));
        outline([pick], "under");
        const rect = find("rect.under");
        if (rect) bringIntoView(rect, rect.closest(".sheet"));
      };
      const onclick = () => openPick(pick);
      return element("li", {}, element("button", { type: "button", onfocus, onclick }, pick.text));
    };
    matches.sort((a, b) => a.text.length - b.text.length);
    find(".matches").replaceChildren(...matches.slice(0, MOST_MATCHES).map(offer));
    find(".matches").hidden = !matches.length;
  });

  function openAt(event) {
    const pick = event.type === "click" && pickAt(event);
    const key = event.target.closest(".node, th")?.dataset.field;
    const column = history.at(-1).columns.find((other) => other.key === key);
    if (pick) openPick(pick);
    else if (column) open({ column });
    return Boolean(pick || column);
  }

  screen.addEventListener("pointermove", (event) => outline([pickAt(event)], "under"));
  screen.addEventListener("click", openAt);
  screen.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && openAt(event)) event.preventDefault();
  });
  show();
}

for (const screen of document.querySelectorAll(".linked")) {
  const panes = link(screen);
  if (screen.dataset.table) correct(screen, panes);
}
