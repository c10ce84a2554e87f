/** JMH benchmarks of the solvers and the JSON path. */
@NullMarked
package dev.puzzleq.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
