export default {
  apps: { bench: { instruction: 'You are never asked anything.', model: 'offline' } },
  embedding: JSON.parse(process.env.BENCH_EMBEDDING),
};
