package whichwire.jackson;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;

/** Gives the key "" to a class's one field with no explicit name. JsonProperty takes "" to mean no name. */
public final class EmptyKey extends PropertyNamingStrategies.NamingBase {
  private static final long serialVersionUID = 1;

  @Override
  public String translate(String fieldName) {
    return "";
  }
}
