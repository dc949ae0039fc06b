import { dirname, resolve } from 'node:path';
import type { LocalPlaces } from '@recado/models';
import type { Settings } from './settings.ts';

export function localPlaces({ RECADO_CONFIG, RECADO_DATA_DIR }: Settings): LocalPlaces {
  const { HF_HOME, HF_ENDPOINT } = process.env;
  return {
    configFolder: resolve(dirname(RECADO_CONFIG ?? '.')),
    cacheFolder: resolve(HF_HOME || RECADO_DATA_DIR, 'onnx-models'),
    hubUrl: HF_ENDPOINT,
  };
}
