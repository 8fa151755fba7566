import type { Entry } from "../../files/disk";
import type { Site } from "../runtime";

interface Branch {
  label: string;
  children: Branch[];
}

/** A drawing of the first `most` entries, breadth first and files first. An ignored folder is one closed entry. */
export function folderTree(site: Site, most: number, isIgnored: (entry: Entry) => boolean): string {
  const top: Branch[] = [];
  const queue = [{ folder: site.root, children: top }];
  let room = most;
  for (const { folder, children } of queue) {
    if (room === 0) break;
    const entries = site.entriesOf(folder).filter(({ isLink }) => !isLink);
    for (const kind of ["file", "folder"]) {
      for (const entry of entries.filter((each) => each.kind === kind).sort((a, b) => a.name.localeCompare(b.name))) {
        if (room === 0) {
          children.push({ label: "...", children: [] });
          break;
        }
        const isHidden = isIgnored(entry);
        if (kind === "file" && isHidden) continue;
        const branch = { label: entry.name + (kind === "file" ? "" : isHidden ? "/..." : "/"), children: [] };
        children.push(branch);
        room--;
        if (kind === "folder" && !isHidden) queue.push({ folder: entry.path, children: branch.children });
      }
    }
  }
  return drawn(top, "");
}

function drawn(branches: readonly Branch[], indent: string): string {
  const lines = branches.map(({ label, children }, index) => {
    const [joint, below] = index === branches.length - 1 ? ["└───", "    "] : ["├───", "│   "];
    return `${indent}${joint}${label}\n${drawn(children, indent + below)}`;
  });
  return lines.join("");
}
