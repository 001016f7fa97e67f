export const NO_SUCH_FILE = "No such file or directory";

/** The files that a server loads without `-f`, in order. All that exist are loaded. */
export function configPaths(variable: (name: string) => string | undefined): string[] {
  const under = (name: string, path: string): string[] => (variable(name) ? [`${variable(name)}/${path}`] : []);
  const paths = [
    "/etc/tmux.conf",
    ...under("HOME", ".tmux.conf"),
    ...under("XDG_CONFIG_HOME", "tmux/tmux.conf"),
    ...under("HOME", ".config/tmux/tmux.conf"),
  ];
  return [...new Set(paths.map((path) => path.replace(/\/+/g, "/")))];
}
