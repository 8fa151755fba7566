import fs from "node:fs";
import manifest from "../../../package.json";
import { packageFile } from "../packageFiles";
import { withGeneratedParts } from "./generate";
import { manualPages, withGeneratedBlocks } from "./manual";
import { asJson } from "../../../shared/src/format";

fs.writeFileSync(packageFile("package.json"), asJson(withGeneratedParts(manifest)));
for (const page of manualPages()) fs.writeFileSync(page, withGeneratedBlocks(fs.readFileSync(page, "utf8")));
