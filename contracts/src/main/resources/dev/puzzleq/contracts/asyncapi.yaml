asyncapi: 3.0.0
info:
  title: puzzleq workers
  version: 0.3.0
  description: |
    Five puzzle solvers behind Kafka topics, described from the workers' side.

    A job is one committed record. It gets exactly one reply, as a `read_committed` consumer sees
    it. Jobs with one key on one partition are answered in order, and a job that fails changes
    nothing. Produce with idempotence on, and know your position in the reply topic before you send.
    A change to a grid that is sent again with its `puzzleq_idempotency-key` header runs only once.

    The request schemas give the plain spelling of each request. Workers also read `null` as
    absent, an integer written as a string, and `op` and `facing` in either case. They take one
    wrapping off a request: Schema Registry's JSON framing, a JSON string, Kafka Connect's envelope
    or a structured CloudEvent.
defaultContentType: application/json

servers:
  local:
    host: localhost:9092
    protocol: kafka
    description: What `puzzleq dev` and `docker compose up` start.

channels:
  wallgridRequests:
    address: '{prefix}.wallgrid.requests'
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { request: { $ref: '#/components/messages/wallgridRequest' } }
  wallgridResponses:
    address: '{prefix}.wallgrid.responses'
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { reply: { $ref: '#/components/messages/wallgridReply' } }
  wallgridEvents:
    address: '{prefix}.wallgrid.events'
    description: A grid's events are in order on one partition. Read them with `read_committed`.
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { event: { $ref: '#/components/messages/wallgridEvent' } }
  saperRequests:
    address: '{prefix}.saper.requests'
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { request: { $ref: '#/components/messages/saperRequest' } }
  saperResponses:
    address: '{prefix}.saper.responses'
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { reply: { $ref: '#/components/messages/saperReply' } }
  diagonalsRequests:
    address: '{prefix}.diagonals.requests'
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { request: { $ref: '#/components/messages/diagonalsRequest' } }
  diagonalsResponses:
    address: '{prefix}.diagonals.responses'
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { reply: { $ref: '#/components/messages/diagonalsReply' } }
  diceRequests:
    address: '{prefix}.dice.requests'
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { request: { $ref: '#/components/messages/diceRequest' } }
  diceResponses:
    address: '{prefix}.dice.responses'
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { reply: { $ref: '#/components/messages/diceReply' } }
  ninjaRequests:
    address: '{prefix}.ninja.requests'
    description: Workers move slow jobs with no key on to `{prefix}.ninja-slow.requests`, which callers do not use.
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { request: { $ref: '#/components/messages/ninjaRequest' } }
  ninjaResponses:
    address: '{prefix}.ninja.responses'
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { reply: { $ref: '#/components/messages/ninjaReply' } }
  replyTopic:
    address: null
    description: |
      An existing topic that a job names. It must be the puzzle's response topic or match the
      workers' `--reply-topics`, by default `{prefix}.replies.*`, `{prefix}.*.requests-replies` and
      `{prefix}.*.requests.reply`. Otherwise the job is not run, and `REPLY_TOPIC_REFUSED` goes to
      the puzzle's response topic.
    messages:
      wallgrid: { $ref: '#/components/messages/wallgridReply' }
      saper: { $ref: '#/components/messages/saperReply' }
      diagonals: { $ref: '#/components/messages/diagonalsReply' }
      dice: { $ref: '#/components/messages/diceReply' }
      ninja: { $ref: '#/components/messages/ninjaReply' }
  deadLetters:
    address: '{prefix}.dead-letters'
    parameters: { prefix: { $ref: '#/components/parameters/prefix' } }
    messages: { deadLetter: { $ref: '#/components/messages/deadLetter' } }

operations:
  answerWallgrid:
    action: receive
    channel: { $ref: '#/channels/wallgridRequests' }
    reply: { channel: { $ref: '#/channels/wallgridResponses' } }
  answerWallgridOnReplyTopic:
    action: receive
    channel: { $ref: '#/channels/wallgridRequests' }
    reply:
      address: { $ref: '#/components/replyAddresses/replyTopic' }
      channel: { $ref: '#/channels/replyTopic' }
      messages: [{ $ref: '#/channels/replyTopic/messages/wallgrid' }]
  publishWallgridEvent:
    action: send
    summary: Tells of a change to a grid, in the transaction that makes it.
    channel: { $ref: '#/channels/wallgridEvents' }
  answerSaper:
    action: receive
    channel: { $ref: '#/channels/saperRequests' }
    reply: { channel: { $ref: '#/channels/saperResponses' } }
  answerSaperOnReplyTopic:
    action: receive
    channel: { $ref: '#/channels/saperRequests' }
    reply:
      address: { $ref: '#/components/replyAddresses/replyTopic' }
      channel: { $ref: '#/channels/replyTopic' }
      messages: [{ $ref: '#/channels/replyTopic/messages/saper' }]
  answerDiagonals:
    action: receive
    channel: { $ref: '#/channels/diagonalsRequests' }
    reply: { channel: { $ref: '#/channels/diagonalsResponses' } }
  answerDiagonalsOnReplyTopic:
    action: receive
    channel: { $ref: '#/channels/diagonalsRequests' }
    reply:
      address: { $ref: '#/components/replyAddresses/replyTopic' }
      channel: { $ref: '#/channels/replyTopic' }
      messages: [{ $ref: '#/channels/replyTopic/messages/diagonals' }]
  answerDice:
    action: receive
    channel: { $ref: '#/channels/diceRequests' }
    reply: { channel: { $ref: '#/channels/diceResponses' } }
  answerDiceOnReplyTopic:
    action: receive
    channel: { $ref: '#/channels/diceRequests' }
    reply:
      address: { $ref: '#/components/replyAddresses/replyTopic' }
      channel: { $ref: '#/channels/replyTopic' }
      messages: [{ $ref: '#/channels/replyTopic/messages/dice' }]
  answerNinja:
    action: receive
    channel: { $ref: '#/channels/ninjaRequests' }
    reply: { channel: { $ref: '#/channels/ninjaResponses' } }
  answerNinjaOnReplyTopic:
    action: receive
    channel: { $ref: '#/channels/ninjaRequests' }
    reply:
      address: { $ref: '#/components/replyAddresses/replyTopic' }
      channel: { $ref: '#/channels/replyTopic' }
      messages: [{ $ref: '#/channels/replyTopic/messages/ninja' }]
  keepDeadLetter:
    action: send
    summary: Keeps a job that ended in MALFORMED_JSON or INTERNAL. The job gets its reply as well.
    channel: { $ref: '#/channels/deadLetters' }

components:
  parameters:
    prefix:
      description: The workers' `--topic-prefix`.
      default: puzzles

  replyAddresses:
    replyTopic:
      description: SmallRye's `REPLY_TOPIC` header and FastStream's `reply_to` do the same.
      location: $message.header#/kafka_replyTopic

  correlationIds:
    header:
      description: SmallRye's `REPLY_CORRELATION_ID`, FastStream's `correlation_id`, or `id` in the payload, serves as well.
      location: $message.header#/kafka_correlationId

  messages:
    wallgridRequest:
      summary: A command for the grid that the key names, a contest text, or an output to check.
      traits: [{ $ref: '#/components/messageTraits/request' }]
      payload: { $ref: schemas/wallgrid.request.json }
      bindings:
        kafka:
          key:
            type: string
            description: |
              The grid's name: 1 to 1,024 bytes of any kind. One key is one grid, on whichever
              partition the producer puts it. Only a contest text and a check need no key.
    wallgridReply:
      traits: [{ $ref: '#/components/messageTraits/reply' }]
      payload: { $ref: schemas/wallgrid.reply.json }
    wallgridEvent:
      payload: { $ref: schemas/wallgrid.event.json }
      bindings: { kafka: { key: { type: string, description: The grid's name. } } }
    saperRequest:
      summary: A history to find the next move for, a board to play, or a player's lines to referee.
      traits: [{ $ref: '#/components/messageTraits/request' }]
      payload: { $ref: schemas/saper.request.json }
    saperReply:
      traits: [{ $ref: '#/components/messageTraits/reply' }]
      payload: { $ref: schemas/saper.reply.json }
    diagonalsRequest:
      summary: Numbers of diagonals, a contest text, or an output to check.
      traits: [{ $ref: '#/components/messageTraits/request' }]
      payload: { $ref: schemas/diagonals.request.json }
    diagonalsReply:
      traits: [{ $ref: '#/components/messageTraits/reply' }]
      payload: { $ref: schemas/diagonals.reply.json }
    diceRequest:
      summary: A route, a contest text, or an output to check.
      traits: [{ $ref: '#/components/messageTraits/request' }]
      payload: { $ref: schemas/dice.request.json }
    diceReply:
      traits: [{ $ref: '#/components/messageTraits/reply' }]
      payload: { $ref: schemas/dice.reply.json }
    ninjaRequest:
      summary: A hall, a contest text, or an output or a route to check.
      traits: [{ $ref: '#/components/messageTraits/request' }]
      payload: { $ref: schemas/ninja.request.json }
    ninjaReply:
      traits: [{ $ref: '#/components/messageTraits/reply' }]
      payload: { $ref: schemas/ninja.reply.json }
    deadLetter:
      contentType: application/octet-stream
      headers: { $ref: '#/components/schemas/deadLetterHeaders' }
      payload: { description: The job's value as it came., type: [string, 'null'], format: binary }
      bindings: { kafka: { key: { type: string, description: The job's key. } } }

  messageTraits:
    request:
      description: One JSON object in UTF-8, of at most 900,000 bytes and 32 levels.
      headers: { $ref: '#/components/schemas/requestHeaders' }
      correlationId: { $ref: '#/components/correlationIds/header' }
      bindings:
        kafka:
          key: { type: string, description: 'Optional, up to 1,024 bytes. It keeps jobs in order.' }
    reply:
      headers: { $ref: '#/components/schemas/replyHeaders' }
      correlationId: { $ref: '#/components/correlationIds/header' }
      bindings: { kafka: { key: { type: string, description: The request's key. } } }

  schemas:
    echoedHeaders:
      description: |
        Copied from the request untouched, the last of each name. A job is refused if one has over
        1,024 bytes, except `correlation_id`, `tracestate` and `baggage`, which are left out beyond
        8,192 bytes.
      type: object
      properties:
        kafka_correlationId: { type: string, format: binary }
        REPLY_CORRELATION_ID: { type: string, format: binary }
        traceparent: { type: string }
        tracestate: { type: string }
        baggage: { type: string }
        correlation_id: { type: string, format: binary }
    requestHeaders:
      type: object
      allOf: [{ $ref: '#/components/schemas/echoedHeaders' }]
      description: All are optional. Where Spring's and SmallRye's names are both sent, they must agree.
      properties:
        kafka_replyTopic: { type: string, description: 'The topic for the reply, in UTF-8.' }
        REPLY_TOPIC: { type: string, description: The same as kafka_replyTopic. }
        reply_to:
          type: string
          description: The topic for the reply, if it is allowed and no other header names one. Otherwise ignored.
        kafka_replyPartition: { $ref: '#/components/schemas/partition' }
        REPLY_PARTITION: { $ref: '#/components/schemas/partition' }
        puzzleq_idempotency-key:
          type: string
          format: binary
          minLength: 1
          maxLength: 255
          description: |
            Names one change to a grid, in up to 255 bytes. Once the change has succeeded, or failed
            because of the grid's state, and for the workers' `--idempotency-window`, a job with the
            same record key and idempotency key is not run. It gets the first outcome if its value
            is the same JSON apart from `id`, and otherwise `IDEMPOTENCY_KEY_REUSED`.
        puzzleq_deadline:
          type: string
          description: |
            Milliseconds since 1970, or an RFC 3339 time. A worker that reaches the job later does
            not run it, and answers `DEADLINE_EXCEEDED`.
          examples: ['1900000000000', '2030-01-31T12:00:00Z']
        puzzleq_read-only:
          type: string
          description: With any value. The job gets `FORBIDDEN` if it would change anything.
    replyHeaders:
      type: object
      allOf: [{ $ref: '#/components/schemas/echoedHeaders' }]
      properties:
        puzzleq_replayed:
          type: string
          const: 'true'
          description: The job was not run; this is the reply to an earlier job with its idempotency key.
        kafka_nest-is-disposed:
          type: string
          format: binary
          description: On every reply in a topic whose name ends in `.requests.reply`. NestJS ends a call when it sees this header.
    deadLetterHeaders:
      description: The job's own headers are kept too, up to 32 KiB and as far as the topic has room.
      type: object
      allOf: [{ $ref: '#/components/schemas/echoedHeaders' }]
      required:
        - kafka_dlt-original-topic
        - kafka_dlt-original-partition
        - kafka_dlt-original-offset
        - kafka_dlt-exception-message
      properties:
        kafka_dlt-original-topic: { type: string }
        kafka_dlt-original-partition: { $ref: '#/components/schemas/int32' }
        kafka_dlt-original-offset: { type: string, format: binary, description: 'An integer as 8 bytes, big-endian.' }
        kafka_dlt-exception-message: { type: string, description: 'The error code, a colon and the message.' }
        puzzleq_dlt-cut-from:
          allOf: [{ $ref: '#/components/schemas/int32' }]
          description: Only where the value was cut to fit the topic; its size before the cut.
    partition: { type: string, format: binary, description: 'The partition for the reply: 4 bytes, big-endian, or decimal text.' }
    int32: { type: string, format: binary, description: 'An integer as 4 bytes, big-endian.' }
