/** What a worker asks of the cluster besides records: topics, their settings and group members. */
@NullMarked
package dev.puzzleq.runtime.cluster;

import org.jspecify.annotations.NullMarked;
