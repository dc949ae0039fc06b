packages:
  - packages/*
  - services/*
  - infra
  - test

# Each of these ships a prebuilt binary or works without its script.
allowBuilds:
  "@google/genai": false
  esbuild: false
  msgpackr-extract: false
  protobufjs: false

overrides:
  # cookie 2 asks for Node 22.
  light-my-request>cookie: ^1
