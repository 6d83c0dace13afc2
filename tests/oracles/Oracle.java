// Prints the target of each assertion in some files as PATH:START:END, with javac's tree API.
// The places count UTF-16 units.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.tools.ToolProvider;

public class Oracle {
  public static void main(String[] paths) throws Exception {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var task = (JavacTask) compiler.getTask(null, files, it -> {}, List.of("-XDallowStringFolding=false"), null, files.getJavaFileObjects(paths));
    var places = Trees.instance(task).getSourcePositions();
    for (var unit : task.parse()) {
      String imports = unit.getImports().toString();
      new TreePathScanner<Void, Void>() {
        @Override
        public Void visitMethodInvocation(MethodInvocationTree call, Void nothing) {
          boolean goesOn = getCurrentPath().getParentPath().getLeaf() instanceof MemberSelectTree;
          Tree target = goesOn && !name(call).equals("assertThrows") ? null : targetOf(call, imports);
          if (target != null) {
            System.out.printf("%s:%d:%d%n", unit.getSourceFile().getName(), places.getStartPosition(unit, target), places.getEndPosition(unit, target));
          }
          return super.visitMethodInvocation(call, nothing);
        }
      }.scan(unit, null);
    }
  }

  static String name(MethodInvocationTree call) {
    return call.getMethodSelect() instanceof MemberSelectTree it ? it.getIdentifier().toString() : call.getMethodSelect().toString();
  }

  static MethodInvocationTree receiver(MethodInvocationTree call) {
    return call.getMethodSelect() instanceof MemberSelectTree it && it.getExpression() instanceof MethodInvocationTree before ? before : null;
  }

  static boolean isLiteral(Tree tree) {
    return tree instanceof LiteralTree
        || tree instanceof UnaryTree it && it.getExpression() instanceof LiteralTree
        || tree instanceof NewArrayTree list && list.getInitializers() != null && list.getInitializers().stream().allMatch(Oracle::isLiteral);
  }

  static Tree expected(Tree a, Tree b) {
    boolean isWrapped = a instanceof NewClassTree it && it.getArguments().stream().allMatch(Oracle::isLiteral);
    return isLiteral(a) && !isLiteral(b) || isWrapped && b instanceof MethodInvocationTree ? a : b;
  }

  static Tree targetOf(MethodInvocationTree call, String imports) {
    var given = call.getArguments();
    boolean isTestNg = imports.contains("org.testng.Assert");
    boolean mayLead = !isTestNg && !imports.contains("jupiter.api.Assertions");
    if (name(call).matches("assert(Not|Array|Iterable)?(Equals|Same)") && given.size() > 1) {
      boolean hasTolerance = given.size() == 3 && given.get(2).toString().matches("[\\d.eE-]+[fFdD]?|(?i)delta|epsilon") && !given.get(0).toString().contains("\"");
      int first = mayLead && given.size() > 2 && !hasTolerance ? 1 : 0;
      return isTestNg ? expected(given.get(0), given.get(1)) : expected(given.get(first + 1), given.get(first));
    } else if (name(call).matches("assert(True|False|Null|NotNull)")) {
      return given.get(mayLead ? given.size() - 1 : 0);
    } else if (name(call).matches("assertThrows|assertInstanceOf")) {
      return given.get(mayLead ? given.size() - 2 : 0);
    } else if (name(call).equals("assertThat") && given.size() > 1) {
      Tree target = given.get(given.size() - 1);
      while (target instanceof MethodInvocationTree it && name(it).matches("is|not|equalTo|containsString|nullValue")) {
        target = it.getArguments().isEmpty() ? null : it.getArguments().get(0);
      }
      return target;
    }
    MethodInvocationTree matcher = null;
    for (var link = call; link != null; link = receiver(link)) {
      if (name(link).matches("assertThat(ThrownBy)?|that") && matcher != null) {
        Tree value = matcher.getArguments().get(name(matcher).matches("contains.*|doesNotContain|is(Any|None)Of") ? matcher.getArguments().size() - 1 : 0);
        boolean compares = name(matcher).matches("is(Not)?(EqualTo|SameInstanceAs)") && receiver(matcher) == link;
        return value instanceof LambdaExpressionTree ? null : compares ? expected(link.getArguments().get(0), value) : value;
      } else if (matcher == null && !link.getArguments().isEmpty() && !name(link).matches("as|isWithin|assertThat|that")) {
        matcher = link;
      }
    }
    return null;
  }
}
