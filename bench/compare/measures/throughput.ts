import { defineMeasure, headline, type Measure } from "../measure.ts";
import { outputOf, WORKLOADS } from "../workloads.ts";

export const THROUGHPUT: readonly Measure[] = WORKLOADS.map((workload) =>
  defineMeasure({
    name: workload.name,
    figures: { time: headline(workload.label) },
    async take(trial, { megabytes }) {
      const output = outputOf(workload, megabytes);
      await trial.open();
      return { time: await trial.print(output) };
    },
  }),
);
