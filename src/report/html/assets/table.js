// The table can be sorted and filtered. Only one page of it is ever in the document.
class Table {
  static PAGE_ROWS = 100;

  // `shown` names the columns at the start. `format(row, column)` gives a cell's contents, and
  // `picture`, if any, is one more column: { after, head, draw(row) }. Its `enlarge(row)`, if any,
  // shows in a row that is open.
  constructor(rows, { shown, format, picture, example }) {
    Object.assign(this, { rows, format, picture, ordered: rows, order: null, page: 0 });
    this.columns = COLUMNS.filter((column) => !column.name.startsWith("_"));
    this.shown = shown.map((name) => COLUMNS[COLUMN_INDEX.get(name)]).filter(Boolean);
    this.filter = html("input", {
      id: "filter", type: "search", "aria-label": "Filter", placeholder: `Filter, as in: ${example}`,
      input: () => this.select(),
    });
    this.position = html("span", { id: "position", role: "status" });
    this.previous = html("button", { id: "previous", click: () => this.turn(-1) }, "Previous");
    this.next = html("button", { id: "next", click: () => this.turn(1) }, "Next");
    this.grid = html("table", { class: "listing" });
    this.nodes = [
      html("div", { class: "controls" }, this.filter, this.position, this.previous, this.next),
      html("details", { id: "shown-columns" }, html("summary", {}, "Columns"),
        this.columns.map((column) => this.checkbox(column))),
      html("div", { class: "scroll" }, this.grid),
    ];
    this.select();
  }

  // The table is filtered by these cells and words, and scrolled into view.
  show(cells, words = "") {
    this.filter.value = queryFor(cells) + (words && ` ${quoteValue(words)}`);
    this.select();
    this.filter.scrollIntoView();
  }

  checkbox(column) {
    const box = html("input", { type: "checkbox", change: () => {
      this.shown = box.checked ? [...this.shown, column] : this.shown.filter((c) => c !== column);
      this.select();
    } });
    box.checked = this.shown.includes(column);
    return html("label", {}, box, column.name);
  }

  // Clicks sort ascending, then descending, then as written. Empty cells always come last.
  sortBy(column) {
    const sign = this.order?.column === column ? (this.order.sign > 0 ? -1 : 0) : 1;
    this.order = sign ? { column, sign } : null;
    const keyOf = (row) => (column.isNumber ? row.number(column.name) : row.text(column.name));
    const isEmpty = (key) => key === "" || Number.isNaN(key);
    const compare = column.isNumber
      ? (a, b) => (a > b) - (a < b)
      : new Intl.Collator("en", { numeric: true }).compare;
    const groups = [...groupBy(this.rows, keyOf)];
    groups.sort(([a], [b]) => isEmpty(a) - isEmpty(b) || sign * compare(a, b));
    this.ordered = sign ? groups.flatMap(([, rows]) => rows) : this.rows;
    this.select();
    // The button was redrawn, and so lost the focus.
    this.grid.querySelectorAll("th button")[this.shown.indexOf(column)].focus();
  }

  select() {
    const searched = this.shown.map((column) => column.name);
    this.selected = this.ordered.filter(parseQuery(this.filter.value, searched));
    this.page = 0;
    this.draw();
  }

  turn(pages) {
    this.page += pages;
    this.draw();
  }

  draw() {
    const first = this.page * Table.PAGE_ROWS;
    const rows = this.selected.slice(first, first + Table.PAGE_ROWS);
    const range = `${formatCount(first + 1)} to ${formatCount(first + rows.length)}`;
    this.position.textContent =
      rows.length ? `${range} of ${formatCount(this.selected.length)}` : "no rows";
    this.previous.disabled = first === 0;
    this.next.disabled = first + rows.length === this.selected.length;
    refill(this.grid, html("thead", {}, html("tr", {}, this.shown.map((c) => this.heading(c)))),
      html("tbody", {}, rows.map((row) => this.line(row))));
  }

  heading(column) {
    const sign = this.order?.column === column ? this.order.sign : 0;
    const attributes = {
      class: column.isNumber ? "number" : "", "aria-sort": ["descending", "none", "ascending"][sign + 1],
    };
    const button = html("button", { class: "plain", click: () => this.sortBy(column) }, column.name);
    const hasPicture = this.picture?.after === column.name;
    return [html("th", attributes, button), hasPicture && html("th", {}, this.picture.head)];
  }

  line(row) {
    const cells = this.shown.map((column) => [
      html("td", { class: column.isNumber ? "number" : "", title: row.text(column.name) },
        this.format(row, column)),
      this.picture?.after === column.name && html("td", {}, this.picture.draw(row)),
    ]);
    const toggle = () => {
      if (line.nextSibling?.className === "details") line.nextSibling.remove();
      else line.after(this.details(row, line.cells.length));
    };
    const line = html("tr", {
      tabindex: 0,
      click: () => getSelection().isCollapsed && toggle(),
      keydown: (event) => event.key === "Enter" && toggle(),
    }, cells);
    return line;
  }

  details(row, colspan) {
    const entries = this.columns.filter(({ name }) => row.text(name) !== "")
      .map(({ name }) => [html("dt", {}, name), html("dd", {}, row.text(name))]);
    return html("tr", { class: "details" }, html("td", { colspan }, this.picture?.enlarge?.(row), html("dl", {}, entries)));
  }
}

