// Prints the target of each assertion in some files as PATH:START:END, with TypeScript's own parser.
// The places count UTF-16 units.
const fs = require("fs");
const ts = require("typescript");

const EQUAL = /^(to(Be|(Strict)?Equal|BeCloseTo|Be(Greater|Less).*)|(not)?(deep|strict)*(equals?|same)|eql?|is|not|above|below|least|most|closeTo)$/i;
const CONDITION = /^(ok|notOk|true|false|truthy|falsy|exists|is(Not)?(Ok|True|False|Null|Undefined|Defined))$/;
const OF_T = /^(is|not|like|throws|(not)?(deep|strict)*(equals?|same|match|regex))$/i;

function isLiteral(node) {
  if (ts.isPrefixUnaryExpression(node)) return ts.isNumericLiteral(node.operand);
  if (ts.isArrayLiteralExpression(node)) return node.elements.every(isLiteral);
  if (ts.isObjectLiteralExpression(node)) return node.properties.every((it) => it.initializer && isLiteral(it.initializer));
  return ts.isLiteralExpression(node) || /^(true|false|null|undefined|NaN)$/.test(node.getText());
}

const isWrapped = (node) => ts.isNewExpression(node) && node.arguments?.every(isLiteral);
const isSwapped = (a, b) => (isLiteral(a) && !isLiteral(b)) || (isWrapped(a) && ts.isCallExpression(b));
const expected = (name, a, b) => (EQUAL.test(name) && isSwapped(a, b) ? a : b);

/** The links of a chain from its start, each as its name and its arguments. */
function links(node) {
  if (ts.isCallExpression(node)) {
    const all = links(node.expression);
    return [...all.slice(0, -1), [all.at(-1)[0], node.arguments]];
  }
  if (ts.isPropertyAccessExpression(node)) return [...links(node.expression), [node.name.text]];
  return [[ts.isIdentifier(node) ? node.text : ""]];
}

function targetOf(node) {
  const all = links(node).filter(([name], at) => !(at === 0 && name === "chai"));
  const [[first, subject], [last, given]] = [all[0], all.at(-1)];
  const should = all.findIndex(([name], at) => at > 0 && name === "should");
  if ((first === "expect" && subject?.length) || should > 0) {
    const calls = all.slice(Math.max(should, 0) + 1).filter(([name, it]) => it?.length && !/^(then|catch|toMatchSnapshot)$/.test(name));
    if (!calls.length) return undefined;
    const [name, values] = calls.at(-1);
    const isKeyed = /(property|attribute)$/i.test(name) && values.length > 1;
    const value = values[isKeyed ? 1 : /(called|returned)(once)?with(exactly)?$|^keys$/i.test(name) ? values.length - 1 : 0];
    if (ts.isFunctionLike(value)) return undefined;
    return should > 0 || calls.length > 1 ? value : expected(name, subject[0], value);
  }
  if (!given || all.length > 3 || !(first === "assert" || (first === "t" && all.length === 2))) return undefined;
  if (all.length === 1 ? true : CONDITION.test(last)) return given[0];
  const isForm = first === "t" ? OF_T.test(last) : !/^(fail|ifError|doesNot(Throw|Reject))$/.test(last);
  return isForm && given.length > 1 ? expected(last, given[0], given[1]) : undefined;
}

for (const path of process.argv.slice(2)) {
  const visit = (node) => {
    const isLink = (it) => ts.isCallExpression(it) || ts.isPropertyAccessExpression(it);
    const target = isLink(node) && !(isLink(node.parent) && node.parent.expression === node) && targetOf(node);
    if (target) console.log(`${path}:${target.getStart()}:${target.getEnd()}`);
    ts.forEachChild(node, visit);
  };
  ts.forEachChild(ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true), visit);
}
