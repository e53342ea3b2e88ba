// Exercises a JavaScript interpreter: calls, objects, arrays, strings, regular expressions and JSON.
var seed = 1;
function random(limit) { seed = (seed * 16807) % 2147483647; return seed % limit; }

function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
print("calls", fibonacci(26));

function Tree(depth) {
  if (depth > 0) { this.left = new Tree(depth - 1); this.right = new Tree(depth - 1); }
}
Tree.prototype.size = function () { return this.left ? 1 + this.left.size() + this.right.size() : 1; };
var nodes = 0;
for (var round = 0; round < 12; round++) nodes += new Tree(12).size();
print("objects", nodes);

var composite = [], primes = 0;
for (var n = 0; n < 150000; n++) composite.push(false);
for (n = 2; n < composite.length; n++) {
  if (composite[n]) continue;
  primes++;
  for (var multiple = n * n; multiple < composite.length; multiple += n) composite[multiple] = true;
}
print("arrays", primes);

var words = [], counts = {};
for (n = 0; n < 20000; n++) {
  var word = "";
  for (var length = 2 + random(3); length > 0; length--) word += "etaoinshrd".charAt(random(10));
  words.push(word);
  counts[word] = (counts[word] || 0) + 1;
}
words.sort(function (a, b) { return counts[b] - counts[a] || (a < b ? -1 : a > b ? 1 : 0); });
print("strings", Object.keys(counts).length, words[0], words[words.length - 1]);

var matches = 0;
words.forEach(function (each) { if (/^(e|t)[aeiou]+.?$/.test(each)) matches++; });
print("patterns", matches, words.slice(0, 500).join(" ").replace(/([aeiou])(.)/g, "$2$1").length);

var records = [];
for (n = 0; n < 2000; n++) records.push({ id: n, weight: random(1000) / 7, tags: [words[n], n % 2 == 0] });
var total = 0;
JSON.parse(JSON.stringify(records)).forEach(function (record) { total += record.weight; });
print("json", total.toFixed(6));
