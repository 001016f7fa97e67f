export interface Position {
  row: number;
  column: number;
}
