package dev.puzzleq.cli.submit;

/**
 * One job's text, and where it starts in the input.
 *
 * @param text its UTF-8 on one line, cut short if the size is over the limit
 * @param size how many bytes that text has in all
 */
@SuppressWarnings("ArrayRecordComponent") // pieces are never compared
record Piece(byte[] text, long size, int line, int column) {}
