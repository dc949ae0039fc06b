// Loaded into the services of a baseline. It takes the measuring out of the build as that is loaded, since no setting does.
import { registerHooks } from 'node:module';

const RESULTS = {
  measureTurn: '{ measurements: [] }',
  saveMeasurements: 'undefined',
  meter: 'async () => {}',
};

registerHooks({
  load(url, context, nextLoad) {
    const loaded = nextLoad(url, context);
    if (!/\/dist\/chunk-\w+\.js$/.test(url) || url.includes('node_modules')) return loaded;
    const source = String(loaded.source).replace(
      /^(?:(?:async )?function | {2})(measureTurn|saveMeasurements|meter)\(.*\) \{$/gm,
      (opening, name) => `${opening} return ${RESULTS[name]};`,
    );
    return { ...loaded, source };
  },
});
