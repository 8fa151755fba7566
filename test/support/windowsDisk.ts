import { createFsFromVolume, Volume } from "memfs";
import type { FileSystem } from "../../server/src/files/disk";

const ABSOLUTE = /^(?:[A-Za-z]:|[\\/]{2})/;

/** Files in memory as Windows keeps them: under drives and shares, with either separator and in any letter case. */
export function windowsDisk(files: Record<string, string>): FileSystem {
  const stored = (path: string): string => `/${path.replaceAll("\\", "/").replace(/^\/\//, "UNC/")}`;
  const volume = Volume.fromJSON(Object.fromEntries(Object.entries(files).map(([path, text]) => [stored(path), text])));
  const disk = createFsFromVolume(volume) as unknown as FileSystem;

  const inOwnCase = (path: string): string =>
    stored(path)
      .split("/")
      .filter(Boolean)
      .reduce((folder, name) => {
        const isFolder = disk.existsSync(`${folder}/`) && disk.statSync(`${folder}/`).isDirectory();
        const names = isFolder ? disk.readdirSync(`${folder}/`) : [];
        return `${folder}/${names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name}`;
      }, "");
  const realpath = (path: string): string =>
    disk
      .realpathSync(inOwnCase(path))
      .replace(/^\/(UNC\/)?/, (_, share) => (share ? "//" : ""))
      .replaceAll("/", "\\");

  return new Proxy(disk, {
    get(target, name: keyof FileSystem): unknown {
      if (name === "realpathSync") return Object.assign(realpath, { native: realpath });
      const member = target[name] as unknown;
      if (typeof member !== "function") return member;
      return (...args: unknown[]): unknown =>
        member.apply(
          target,
          args.map((each) => (typeof each === "string" && ABSOLUTE.test(each) ? inOwnCase(each) : each)),
        );
    },
  });
}
