package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.Provider;
import java.security.Security;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.sasl.SaslServer;
import javax.security.sasl.SaslServerFactory;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.security.plain.PlainAuthenticateCallback;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.plain.internals.PlainSaslServer;

/**
 * A broker's login module for PLAIN that turns logins away in the words of Amazon MSK. The password
 * says which of a user's logins: "xx.x" refuses the first, second and fourth, and no later one.
 */
public final class BusyLogins extends PlainLoginModule {
  private static final Map<String, Integer> LOGINS = new ConcurrentHashMap<>();

  static {
    var provider = new Provider("busy", "1", "PLAIN, with refusals") {};
    provider.put("SaslServerFactory.PLAIN", Factory.class.getName());
    Security.insertProviderAt(provider, 1);
  }

  public static final class Factory implements SaslServerFactory {
    @Override
    public String[] getMechanismNames(Map<String, ?> properties) {
      return new String[] {"PLAIN"};
    }

    @Override
    public SaslServer createSaslServer(
        String mechanism,
        String protocol,
        String server,
        Map<String, ?> properties,
        CallbackHandler unused) {
      return new PlainSaslServer(callbacks -> accept(callbacks[1])) {
        @Override
        public byte[] evaluateResponse(byte[] response) {
          String[] words = new String(response, UTF_8).split("\0", -1);
          int earlier = LOGINS.merge(words[1], 1, Integer::sum) - 1;
          if (words[2].startsWith("x", earlier)) {
            throw new SaslAuthenticationException("[" + earlier + "]: Too many connects");
          }
          return super.evaluateResponse(response);
        }
      };
    }

    private static void accept(Callback password) {
      ((PlainAuthenticateCallback) password).authenticated(true);
    }
  }
}
