package dev.puzzleq.handlers.typed;

import dev.puzzleq.api.State;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Finds the classes that a puzzle reads its state as, so that a restore can be checked before any
 * job has run. A puzzle names them only in calls such as {@code state.get(Total.class)}, so this
 * looks for those calls: in its class, and in each class that it hands the state to.
 */
final class StateClasses extends ClassVisitor {
  private static final Type STATE = Type.getType(State.class);

  private final ClassLoader loader;
  private final Set<String> visited = new HashSet<>();
  private final Set<Class<?>> found = new LinkedHashSet<>();
  private boolean unsure;

  private StateClasses(ClassLoader loader) {
    super(Opcodes.ASM9);
    this.loader = loader;
  }

  /** Empty if there is no telling, as when the class is passed in a variable. */
  static List<Class<?>> of(Class<?> puzzle) {
    var search = new StateClasses(puzzle.getClassLoader());
    for (Class<?> type = puzzle; type != Object.class; type = type.getSuperclass()) {
      search.search(Type.getInternalName(type));
    }
    return search.unsure ? List.of() : List.copyOf(search.found);
  }

  private void search(String className) {
    if (visited.add(className)) {
      try (InputStream file = loader.getResourceAsStream(className + ".class")) {
        unsure |= file == null;
        if (file != null) {
          ClassFiles.read(file).accept(this, ClassReader.SKIP_DEBUG);
        }
      } catch (IOException | IllegalArgumentException unreadable) {
        unsure = true;
      }
    }
  }

  @Override
  public void visitNestMember(String nested) {
    search(nested);
  }

  @Override
  public void visitPermittedSubclass(String permitted) {
    search(permitted);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return new Calls();
  }

  private final class Calls extends MethodVisitor {
    /** The class literal that the code has pushed, if it has made no call or choice since. */
    private @Nullable Type literal;

    Calls() {
      super(Opcodes.ASM9);
    }

    @Override
    public void visitLdcInsn(Object constant) {
      literal = constant instanceof Type type ? type : null;
    }

    @Override
    public void visitVarInsn(int opcode, int variable) {
      literal = null;
    }

    @Override
    public void visitFrame(int type, int locals, Object[] local, int depth, Object[] stack) {
      literal = null;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String method, String descriptor, boolean onInterface) {
      if (owner.equals(STATE.getInternalName()) && method.equals("get")) {
        add(literal);
      } else if (descriptor.contains(STATE.getDescriptor())) {
        search(owner);
      }
      literal = null;
    }

    private void add(@Nullable Type type) {
      unsure |= type == null;
      try {
        if (type != null) {
          found.add(Class.forName(type.getClassName(), false, loader));
        }
      } catch (ClassNotFoundException missing) {
        throw new TypeNotPresentException(String.valueOf(type), missing);
      }
    }
  }
}
