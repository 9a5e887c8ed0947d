// A query filters the table, and all its terms must hold. A term is a word, column=value, or a
// column with one of < <= > >= and a number. A leading minus negates a term. A value with spaces
// is a JSON string.

const quoteValue = (value) => (/^[^\s"]+$/.test(value) ? value : JSON.stringify(value));

// The query matches the rows that have these cells.
const queryFor = (cells) =>
  Object.entries(cells).map(([name, value]) => `${name}=${quoteValue(value)}`).join(" ");

function unquoteValue(text) {
  try {
    return text.startsWith('"') ? JSON.parse(text) : text;
  } catch {
    // The user is still typing the value.
    return text.replaceAll('"', "");
  }
}

function parseTerm(term, searched) {
  if (/^-./.test(term)) {
    const holds = parseTerm(term.slice(1), searched);
    return (row) => !holds(row);
  }
  const [, name, relation, rest] = term.match(/^(\w+)([<>]=?|=)(.*)$/) ?? [];
  if (!COLUMN_INDEX.has(name)) {
    const word = unquoteValue(term).toLowerCase();
    return (row) => searched.some((column) => row.text(column).toLowerCase().includes(word));
  }
  const value = unquoteValue(rest);
  const number = toNumber(value);
  if (relation === "=") return (row) => row.text(name) === value;
  const holds = { "<": (x) => x < number, "<=": (x) => x <= number,
    ">": (x) => x > number, ">=": (x) => x >= number }[relation];
  return (row) => holds(row.number(name));
}

// `searched` names the columns in which words are looked for.
function parseQuery(query, searched) {
  const terms = query.match(/(?:"(?:\\.|[^"\\])*"?|[^\s"])+/g) ?? [];
  const tests = terms.map((term) => parseTerm(term, searched));
  return (row) => tests.every((holds) => holds(row));
}

