// Using require in an ES module gets advice.
require("node:fs");
