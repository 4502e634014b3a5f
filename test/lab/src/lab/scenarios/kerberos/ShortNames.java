package lab.scenarios.kerberos;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.HadoopKerberosName;

/** Asks Hadoop what each set of rules makes of each principal. */
final class ShortNames {
  private static final List<String> RULES = List.of(
      "DEFAULT",
      "RULE:[1:$1] RULE:[2:$1]",
      "RULE:[2:$1@$0]([nd]n@.*LAKE.EXAMPLE)s/.*/hdfs/ DEFAULT",
      "RULE:[1:$1@$0](.*@\\QCORP.EXAMPLE\\E$)s/@\\QCORP.EXAMPLE\\E$///L RULE:[2:$1@$0](.*@CORP.EXAMPLE)s/@.*///L DEFAULT",
      "RULE:[1:$1]/L",
      "RULE:[1:$1](.*)s/\\./_/gL",
      "RULE:[1:$1]s/[aeiou]/-/ RULE:[2:$2]s/[aeiou]/-/g",
      "RULE:[1:$1]s/x*/_/g",
      "RULE:[1:$1]s/.*/both/g",
      "RULE:[1:$1@$0](svc-.*)s/^svc-([a-z]+)@(.).*/$2$1$10/ DEFAULT",
      "RULE:[1:$1]s/(?<first>.)(.*)/$2\\$${first}/",
      "RULE:[1:$1]s/(z)?o/[$1$0]/",
      "RULE:[2:$1;$2](^.*;admin$)s/;admin$// RULE:[2:$2](root)RULE:[1:$1%$0](bob%.*)",
      "RULE:[1:$1@$0] RULE:[2:$1/$2]",
      "RULE:[1:$1](bo) RULE:[1:$1](bob|\\p{Upper}.*)s/.+/found/",
      "DEFAULT RULE:[1:$1@$0](.*@CORP.EXAMPLE)s/@.*/_corp/",
      "RULE:[1:$2] DEFAULT",
      "RULE:[1:$1]s/o/$3/",
      "RULE:[1:$1]((a|b).*) DEFAULT",
      "rule:[1:$1]");

  private static final List<String> PRINCIPALS = List.of(
      "bob", "bob@LAKE.EXAMPLE", "bob@CORP.EXAMPLE", "Alice.M.Wong@CORP.EXAMPLE", "svc-etl@LAKE.EXAMPLE",
      "nn/master.lake.example@LAKE.EXAMPLE", "dn/worker@OTHERLAKE.EXAMPLE", "joe/admin@CORP.EXAMPLE",
      "joe/root@LAKE.EXAMPLE", "hive/edge", "a/b/c", "a/b/c@LAKE.EXAMPLE", "ÖZİL@CORP.EXAMPLE", "bob@lake.example");

  /** Lines of mechanism, rules, principal and short name, between tabs. The last is `!` where Hadoop threw. */
  static List<String> answers() {
    List<String> lines = new ArrayList<>();
    for (String mechanism : List.of("hadoop", "MIT"))
      for (String rules : RULES)
        for (String principal : PRINCIPALS)
          lines.add(String.join("\t", mechanism, rules, principal, answer(mechanism, rules, principal)));
    return lines;
  }

  private static String answer(String mechanism, String rules, String principal) {
    Configuration conf = new Configuration(false);
    conf.set("hadoop.security.authentication", "kerberos");
    conf.set("hadoop.security.auth_to_local", rules);
    conf.set("hadoop.security.auth_to_local.mechanism", mechanism);
    try {
      HadoopKerberosName.setConfiguration(conf);
      return new HadoopKerberosName(principal).getShortName();
    } catch (Exception refusal) {
      return "!";
    }
  }
}
