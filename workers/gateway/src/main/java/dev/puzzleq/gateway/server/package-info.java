/** Internal. The Jetty server and the health routes, which the gateway and the workers share. */
@NullMarked
package dev.puzzleq.gateway.server;

import org.jspecify.annotations.NullMarked;
