/** Percentages closer than this are the same, whatever arithmetic has done to them. */
export const TOLERANCE = 1e-6;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Shares `total` out by weight in whole numbers that add up to it. The largest fractions round up, first one first. */
export function shareOut(total: number, weights: readonly number[]): number[] {
  const whole = sum(weights);
  const exact = weights.map((weight) => (whole === 0 ? 0 : (total * weight) / whole));
  const shares = exact.map((share) => Math.floor(share + TOLERANCE));
  const fraction = (index: number): number => Math.round((exact[index]! - shares[index]!) / TOLERANCE);
  const byFraction = [...shares.keys()].sort((a, b) => fraction(b) - fraction(a));
  for (const index of byFraction.slice(0, total - sum(shares))) shares[index]!++;
  return shares;
}

/** Gives each its minimum, and shares the rest of `total` by how much more than that each wants. */
export function shareAbove(total: number, minimums: readonly number[], wants: readonly number[]): number[] {
  const extras = wants.map((want, index) => Math.max(0, want - minimums[index]!));
  return shareOut(total - sum(minimums), extras).map((extra, index) => minimums[index]! + extra);
}
