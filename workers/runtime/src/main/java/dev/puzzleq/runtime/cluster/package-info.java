/** Internal. What a worker asks of the cluster: topics, their settings and group members. */
@NullMarked
package dev.puzzleq.runtime.cluster;

import org.jspecify.annotations.NullMarked;
