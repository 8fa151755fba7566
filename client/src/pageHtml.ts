import * as vscode from "vscode";

/** Gives a webview one of the pages in client/webview. It may load its two bundled files and nothing else. */
export function loadPage(webview: vscode.Webview, extension: vscode.Uri, page: "panel" | "curve", title: string): void {
  const dist = vscode.Uri.joinPath(extension, "dist");
  const address = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const nonce = crypto.randomUUID();
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="stylesheet" nonce="${nonce}" href="${address(`${page}.css`)}">
</head>
<body><script nonce="${nonce}" src="${address(`${page}.js`)}"></script></body>
</html>`;
}
