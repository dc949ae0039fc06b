import { resolve } from 'node:path';
import type { LocalPlaces } from '@recado/models';
import { configFolder, type Settings } from './settings.ts';

export function localPlaces(settings: Settings): LocalPlaces {
  const { HF_HOME, HF_ENDPOINT } = process.env;
  return {
    configFolder: configFolder(settings),
    cacheFolder: resolve(HF_HOME || settings.RECADO_DATA_DIR, 'onnx-models'),
    hubUrl: HF_ENDPOINT,
  };
}
