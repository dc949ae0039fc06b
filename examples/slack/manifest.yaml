display_information:
  name: Recado
features:
  bot_user:
    display_name: recado
    always_online: true
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - chat:write
      - im:history
      - files:read
      - files:write
      - users:read
      # These three, and their events below, let the app follow a thread with no further mention.
      - channels:history
      - groups:history
      - mpim:history
settings:
  socket_mode_enabled: true
  token_rotation_enabled: false
  interactivity:
    is_enabled: true
    # For the Events API, give the same request_url here as below.
  event_subscriptions:
    # For the Events API, turn Socket Mode off above, and give:
    # request_url: https://YOUR-HOST/v1/apps/helper/channels/slack
    bot_events:
      - app_mention
      - message.im
      - message.channels
      - message.groups
      - message.mpim
