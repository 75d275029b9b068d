package dev.pratique.cel.internal.language.function;

import com.google.re2j.Pattern;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import java.util.List;

/** One signature of a function, with its implementation. Immutable. */
public final class Overload {
  private final CelOverloadDecl declaration;
  private final CelType[] parameters;
  private final boolean[] regex;
  private final Implementation implementation;

  Overload(
      String name, int number, boolean method, String signature, Implementation implementation) {
    int arrow = signature.indexOf("->");
    List<String> names = Types.split(signature.substring(0, arrow));
    this.parameters = new CelType[names.size()];
    this.regex = new boolean[names.size()];
    for (int i = 0; i < parameters.length; i++) {
      regex[i] = names.get(i).equals("regex");
      parameters[i] = regex[i] ? SimpleType.STRING : Types.parse(names.get(i));
    }
    CelType result = Types.parse(signature.substring(arrow + 2).strip());
    String id = name.concat("#").concat(Integer.toString(number));
    this.declaration =
        method
            ? CelOverloadDecl.newMemberOverload(id, result, parameters)
            : CelOverloadDecl.newGlobalOverload(id, result, parameters);
    this.implementation = implementation;
  }

  public CelOverloadDecl declaration() {
    return declaration;
  }

  public Implementation implementation() {
    return implementation;
  }

  /** Returns whether the parameter is a regular expression, which can be compiled ahead of time. */
  public boolean takesRegex(int parameter) {
    return regex[parameter];
  }

  /** Returns whether the values have the types of the parameters. */
  public boolean accepts(Object[] arguments) {
    for (int i = 0; i < parameters.length; i++) {
      if (!Types.accepts(parameters[i], arguments[i])
          && !(regex[i] && arguments[i] instanceof Pattern)) {
        return false;
      }
    }
    return true;
  }
}
