/** Internal. The OpenAPI document, built from the same schema files as the AsyncAPI document. */
@NullMarked
package dev.puzzleq.gateway.openapi;

import org.jspecify.annotations.NullMarked;
