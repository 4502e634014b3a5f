package lab.scenarios.sift;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import lab.actors.Actor;
import lab.actors.Identity;
import lab.actors.Together;
import lab.actors.Truth;
import lab.cluster.Cluster;
import lab.cluster.Hdfs;
import lab.cluster.Host;
import lab.record.Recording;
import lab.scenarios.incident.Desk;
import lab.scenarios.incident.Shared;
import lab.scenarios.jobs.Yarn;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.streaming.HadoopStreaming;

/** Has a NameNode write an audit log, keeps that in HDFS, and sifts it in two passes, with Hadoop Streaming and Spark. */
public final class Main {
  private static final java.nio.file.Path CLASSES = java.nio.file.Path.of("classes").toAbsolutePath();
  private static final String SCRIPT = CLASSES.resolve("sift.py").toString();
  private static final String LOGS = "/audit";
  private static final String SIFTED = "/sifted";
  private static final int OPENS_PER_EPISODE = 40;

  private final Random random;
  private final Cluster cluster = new Cluster(ZoneId.of("Australia/Adelaide"));
  private final Truth truth = new Truth();
  private final Host master;
  private final List<Host> edges;
  private final Hdfs hdfs;
  private final Yarn yarn;

  private Main(long seed) throws IOException {
    random = new Random(seed);
    master = cluster.addHost("master", "127.60.0.1");
    List<Host> workers = cluster.addHosts("worker", "127.60.1.", 2);
    edges = cluster.addHosts("edge", "127.60.2.", 2);
    hdfs = new Hdfs(cluster, List.of(master), workers);
    yarn = new Yarn(cluster, master, master, workers);
    cluster.set(master, "core", "hadoop.proxyuser.hue.hosts", "*");
    cluster.set(master, "core", "hadoop.proxyuser.hue.users", "*");
    cluster.set(master, "hdfs", "dfs.namenode.accesstime.precision", 2000);
    for (Host edge : edges) cluster.set(edge, "core", "fs.trash.interval", 1440);
    for (Host host : cluster.hosts()) cluster.export(host, "PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
  }

  public static void main(String[] args) throws Exception {
    Recording.make(args[0], new Main(Long.parseLong(args[1]))::record);
  }

  private void record(Recording recording) throws Exception {
    hdfs.start();
    play();
    var fs = hdfs.client(master, UserGroupInformation.createRemoteUser("hdfs"));
    fs.rollEdits();
    for (var file : Recording.filesBelow(Hdfs.current(master))) {
      if (file.getFileName().toString().matches("edits_\\d.*")) recording.keep(file, "bundle/edits/" + file.getFileName(), 0);
    }
    archive(Files.readAllLines(master.logs().resolve("hdfs-audit.log")), fs);
    // YARN's own accounts make their folders at the root.
    fs.setPermission(new Path("/"), new FsPermission((short) 0777));
    fs.mkdirs(new Path("/tmp"));
    fs.setPermission(new Path("/tmp"), new FsPermission((short) 01777));
    yarn.start();

    // Small enough to cut the bzip2 file into four.
    long splitBytes = fs.getFileStatus(new Path(LOGS, "hdfs-audit.log.2.bz2")).getLen() / 4 + 1;
    type("spoor sift --path /data/hr --script " + SCRIPT, recording);
    stream("first-pass", splitBytes, 2);
    copyOut(fs, SIFTED + "/first-pass", recording, "first-pass/");
    String found = edges.get(0).disk().resolve("first.spoor").toString();
    type("spoor ingest " + found + " first-pass >&2", recording);
    type("spoor sifts " + found + " | grep -o 'spoor sift --.*' >second-pass.txt", recording);
    type(Files.readString(recording.place("second-pass.txt")).strip() + " --script " + SCRIPT, recording);

    stream("streaming", splitBytes, 0);
    spark();
    copyOut(fs, LOGS, recording, "bundle/audit/");
    for (String job : List.of("streaming", "spark", "spark-shuffled")) {
      copyOut(fs, SIFTED + "/" + job, recording, job + "/");
    }
    cluster.close();
  }

  /** Two desks of the incident scenario, among reads that nobody will ask about. */
  private void play() throws Exception {
    Actor admin = actor("hdfs", master);
    for (String user : List.of("etl", "analyst", "intern")) giveFolder(admin, "/user/" + user, user);
    giveFolder(admin, Shared.FOLDER, "etl");
    Shared.fill(actor("etl", edges.get(0)));
    Together.run(List.of(desk(admin, "/data/hr", "etl"), desk(admin, "/data/hr-archive", "analyst")));
  }

  private Together.Task desk(Actor admin, String home, String user) throws Exception {
    giveFolder(admin, home, user);
    admin.call("allow snapshots", home, fs -> fs.allowSnapshot(new Path(home)));
    Actor proxied = Actor.connect(hdfs, truth, new Identity(user, "hue", master));
    Desk.Cast cast = new Desk.Cast(actor(user, edges.get(0)), actor(user, edges.get(1)), proxied, actor("intern", edges.get(1)), admin);
    Desk desk = new Desk(home, cast, truth, new Random(random.nextLong()), new ReentrantLock());
    List<Desk.Episode> episodes = new ArrayList<>(Desk.EPISODES);
    Collections.shuffle(episodes, random);
    FileSystem reporter = hdfs.client(edges.get(1), UserGroupInformation.createRemoteUser("reports"));
    return () -> {
      for (Desk.Episode episode : episodes) {
        desk.play(episode);
        for (int i = 0; i < OPENS_PER_EPISODE; i++) {
          Path table = new Path(Shared.TABLES.get(i % Shared.TABLES.size()));
          reporter.getFileStatus(table);
          reporter.open(table).close();
        }
      }
    };
  }

  private static void giveFolder(Actor admin, String folder, String user) throws Exception {
    admin.mkdirs(folder);
    admin.call("chown a folder", user + " " + folder, fs -> fs.setOwner(new Path(folder), user, user));
  }

  private Actor actor(String user, Host host) throws Exception {
    return Actor.connect(hdfs, truth, new Identity(user, null, host));
  }

  /** Rotates the log into a bzip2 file of several blocks, which Hadoop splits, and two gzip files, which it cannot. */
  private static void archive(List<String> lines, FileSystem fs) throws IOException {
    int first = lines.size() * 8 / 10;
    int second = lines.size() * 9 / 10;
    write(lines.subList(0, first), new BZip2CompressorOutputStream(fs.create(new Path(LOGS, "hdfs-audit.log.2.bz2")), 1));
    write(lines.subList(first, second), new GZIPOutputStream(fs.create(new Path(LOGS, "hdfs-audit.log.1.gz"))));
    write(lines.subList(second, lines.size()), new GZIPOutputStream(fs.create(new Path(LOGS, "hdfs-audit.log.gz"))));
  }

  private static void write(List<String> lines, OutputStream file) throws IOException {
    try (file) {
      file.write((String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8));
    }
  }

  /** Runs a command as the examiner would, in the recording's folder. */
  private static void type(String command, Recording recording) throws Exception {
    ProcessBuilder shell = new ProcessBuilder("sh", "-c", command).directory(recording.folder().toFile()).inheritIO();
    shell.environment().merge("PATH", CLASSES.resolve("bin").toString(), (path, own) -> own + ":" + path);
    if (shell.start().waitFor() != 0) throw new IOException(command + " failed");
  }

  private void stream(String name, long splitBytes, int reducers) throws Exception {
    System.err.println("Submitting " + name);
    cluster.jvm(edges.get(0)).run(HadoopStreaming.class.getName(), "-files", SCRIPT,
        "-Dmapreduce.job.reduces=" + reducers,
        "-Dmapreduce.job.maps=100",
        "-Dmapreduce.input.fileinputformat.split.minsize=" + splitBytes,
        "-Dmapreduce.job.running.map.limit=2",
        "-Dmapreduce.output.fileoutputformat.compress=true",
        "-Dmapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec",
        "-input", LOGS, "-output", SIFTED + "/" + name, "-mapper", "sh sift.py");
  }

  private void spark() throws Exception {
    System.err.println("Submitting spark");
    var home = CLASSES.resolve("spark");
    List<String> arguments = new ArrayList<>(List.of("org.apache.spark.deploy.SparkSubmit",
        "--master", "yarn", "--num-executors", "1", "--files", SCRIPT));
    Stream.of(
        "yarn.jars=local:" + home.resolve("jars/*"),
        "yarn.am.extraClassPath=" + CLASSES,
        "driver.extraClassPath=" + CLASSES,
        "executor.extraClassPath=" + CLASSES,
        "executor.memory=640m",
        "ui.enabled=false",
        "network.timeout=600s",
        "hadoop.mapreduce.output.fileoutputformat.compress=true",
        "hadoop.mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec")
        .forEach(setting -> arguments.addAll(List.of("--conf", "spark." + setting)));
    arguments.addAll(List.of("--class", "org.apache.spark.repl.Main", "spark-shell"));
    Process shell = cluster.jvm(edges.get(0)).classPath(CLASSES + ":" + home.resolve("jars/*"))
        .property("scala.usejavacp", true).property("user.home", edges.get(0).disk())
        .env(Map.of("SPARK_HOME", home.toString(), "HADOOP_CONF_DIR", edges.get(0).conf().toString()))
        .start(arguments.toArray(String[]::new));
    try (OutputStream keyboard = shell.getOutputStream()) {
      Files.copy(CLASSES.resolve("sift.scala"), keyboard);
    }
    if (shell.waitFor() != 0) throw new IOException("Spark failed: see the console of " + edges.get(0).name());
  }

  private static void copyOut(FileSystem fs, String folder, Recording recording, String prefix) throws IOException {
    for (FileStatus file : fs.listStatus(new Path(folder))) {
      try (InputStream bytes = fs.open(file.getPath())) {
        Files.copy(bytes, recording.place(prefix + file.getPath().getName()));
      }
    }
  }
}
