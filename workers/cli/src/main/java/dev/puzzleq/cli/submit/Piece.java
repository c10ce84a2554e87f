package dev.puzzleq.cli.submit;

/**
 * One job as it stands in the input.
 *
 * @param text its UTF-8, cut short if the size is over the limit
 * @param size how many bytes it has in all
 */
@SuppressWarnings("ArrayRecordComponent") // pieces are never compared
record Piece(byte[] text, long size, int line, int column) {}
