package input

import "testing"

func TestKeysAreDataOnlyWhereThatIsSure(t *testing.T) {
	for _, key := range []string{"ada@example.com", "1041", "user_104177", "3f2504e0-4f89-11d3-9a0c-0305e82c3301", "sk_live_4eC39HqLyjWDarjtT1zdp7dc", "10.0.0.1"} {
		if !IsDataKey(key) {
			t.Errorf("%s is taken for a name", key)
		}
	}
	for _, key := range []string{"@odata.context", "iso31661Alpha2Code", "SHA256_ED25519", "isInMyTeamOrOrg", "x509CertificateURL", "line1", "p99", "200", "+1"} {
		if IsDataKey(key) {
			t.Errorf("%s is taken for data", key)
		}
	}
}
