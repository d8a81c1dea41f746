package whichwire;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

final class Trust {
  private Trust() {}

  /** Trusts the certificates in pem, or the system's where that is empty. */
  static Http.Tls of(String pem) throws GeneralSecurityException, IOException {
    KeyStore roots = null;
    if (!pem.isEmpty()) {
      roots = KeyStore.getInstance(KeyStore.getDefaultType());
      roots.load(null, null);
      var text = new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8));
      for (Certificate certificate : CertificateFactory.getInstance("X.509").generateCertificates(text)) {
        roots.setCertificateEntry("root" + roots.size(), certificate);
      }
    }
    TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    managers.init(roots);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers.getTrustManagers(), null);
    return new Http.Tls(context, (X509TrustManager) managers.getTrustManagers()[0]);
  }
}
