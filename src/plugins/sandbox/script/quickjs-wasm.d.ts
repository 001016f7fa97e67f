declare module "quickjs-wasi/quickjs.wasm" {
  const path: string;
  export default path;
}
